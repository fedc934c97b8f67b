import { faultInPage, unsettled } from '../wording/errors/capture';
import type { Tab } from './browser/tab';
import { settle, type SettleOptions } from './settle';

export interface Take {
  screenshot: Buffer;
  /** The page's count of changes when it was measured for the screenshot. */
  changes: number;
}

/** Takes a screenshot, and takes it again if the page moved meanwhile in a way that settling could not foresee. */
export async function stableScreenshot<Taken extends Take | undefined>(
  tab: Tab,
  options: SettleOptions,
  take: (isFirst: boolean) => Promise<Taken>,
  measuredIn: Pick<Tab, 'call'> = tab,
): Promise<Taken> {
  const { traffic } = tab;
  const deadline = performance.now() + options.timeout;
  for (let last: Take | undefined; ;) {
    const events = traffic.events;
    const taken = await take(!last);
    if (!taken) return taken;
    const { moving, fatal } = await measuredIn.call('movedSince', {
      changes: taken.changes,
      skipNetwork: traffic.hasAbandoned,
    });
    if (fatal) throw faultInPage(fatal);
    // Some pages react to the screenshot itself, each time, and come to rest as they were.
    if ((!moving.length && traffic.events === events) || last?.screenshot.equals(taken.screenshot)) return taken;
    if (performance.now() > deadline) throw unsettled(options.timeout, [...moving, ...traffic.waitingFor()]);
    last = taken;
    await settle(tab, options);
  }
}
