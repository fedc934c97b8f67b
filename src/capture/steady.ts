import type { Tab } from '../browser/tab';
import { RenderFault } from './fault';
import { settle, unsettled, type Patience } from './settle';

export interface Take {
  screenshot: Buffer;
  /** The page's count of changes when it was measured for the screenshot. */
  changes: number;
}

/** Takes a screenshot, and takes it again if the page moved meanwhile in a way that settling could not foresee. */
export async function steadily<Taken extends Take | undefined>(
  tab: Tab,
  patience: Patience,
  take: (isFirst: boolean) => Promise<Taken>,
): Promise<Taken> {
  const { traffic } = tab;
  const deadline = performance.now() + patience.timeout;
  for (let last: Take | undefined; ;) {
    const events = traffic.events;
    const taken = await take(!last);
    if (!taken) return taken;
    const { moving, fatal } = await tab.call('movedSince', {
      changes: taken.changes,
      skipNetwork: traffic.hasAbandoned,
    });
    if (fatal) throw new RenderFault(fatal.code, fatal.text);
    // Some pages react to the screenshot itself, each time, and come to rest as they were.
    if ((!moving.length && traffic.events === events) || last?.screenshot.equals(taken.screenshot)) return taken;
    if (performance.now() > deadline) throw unsettled(patience.timeout, [...moving, ...traffic.waitingFor()]);
    last = taken;
    await settle(tab, patience);
  }
}
