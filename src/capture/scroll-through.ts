import type { Finding } from '../model/verdict';
import type { Tab } from './browser/tab';
import { settle, type SettleOptions } from './settle';
import { editionOf, type CaptureTarget } from './target';

/** More lines than a "back to top" button or a reading indicator has. */
const MANY_LINES = 4;

export interface Scrolled {
  /** Scrolling has closed something that was open, so the page must be rendered again. */
  hasClosed: boolean;
  findings: Finding[];
}

const unchecked = (text: string): Finding => ({ rule: 'scroll-unchecked', severity: 'warn', text });

/** Shows each screenful of a long page once, for what loads on scrolling. */
export async function scrollThrough(tab: Tab, options: SettleOptions, target: CaptureTarget): Promise<Scrolled> {
  const { closesOnScroll } = target;
  const isWatched = editionOf(target) > 1;
  const [open, seen] = [isWatched && !closesOnScroll ? await tab.call('floating') : [], new Set<string>()];
  await tab.call('holdScrollEvents', !!closesOnScroll);
  for (const stop of await tab.call('scrollStops')) {
    await tab.call('scrollTo', stop);
    await settle(tab, options);
    if (isWatched) for (const line of await tab.call('shownLines')) seen.add(line);
  }
  await tab.call('holdScrollEvents', false);
  if (!isWatched) return { hasClosed: false, findings: [] };
  const stillOpen = new Set(open.length ? await tab.call('floating') : []);
  for (const line of await tab.call('shownLines')) seen.delete(line);
  const findings = [
    closesOnScroll &&
      unchecked(
        'scrolling closes something that is open, so the page was not told of it. What its scroll listeners would load is not in the image.',
      ),
    seen.size >= MANY_LINES &&
      unchecked(
        `${seen.size} lines of text show only while the page is scrolled, as in a virtual list, and are not in the image. Give the list a scroller of its own.`,
      ),
  ];
  return { hasClosed: open.some((name) => !stillOpen.has(name)), findings: findings.filter((one) => !!one) };
}
