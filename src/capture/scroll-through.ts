import type { Unchecked } from '../model/verdict';
import type { Tab } from './browser/tab';
import { settle, type SettleOptions } from './settle';
import type { CaptureTarget } from './target';

/** More lines than a "back to top" button or a reading indicator has. */
const MANY_LINES = 4;

export interface Scrolled {
  /** Scrolling has closed something that was open, so the page must be rendered again. */
  hasClosed: boolean;
  unchecked: Unchecked[];
}

/** Shows each screenful of a long page once, for what loads on scrolling. */
export async function scrollThrough(tab: Tab, options: SettleOptions, target: CaptureTarget): Promise<Scrolled> {
  const { closesOnScroll } = target;
  const [open, seen] = [closesOnScroll ? [] : await tab.call('shownInViewport'), new Set<string>()];
  await tab.call('holdScrollEvents', !!closesOnScroll);
  for (const stop of await tab.call('scrollStops')) {
    await tab.call('scrollTo', stop);
    await settle(tab, options);
    for (const line of await tab.call('shownLines')) seen.add(line);
  }
  await tab.call('holdScrollEvents', false);
  const stillOpen = new Set(open.length ? await tab.call('shownInViewport') : []);
  for (const line of await tab.call('shownLines')) seen.delete(line);
  const unchecked = [
    closesOnScroll && { what: 'what scroll listeners would load', why: 'scrolling closes something that is open' },
    seen.size >= MANY_LINES && {
      what: 'the rows of a virtual list',
      why: `${seen.size} lines show only while the page is scrolled; give the list a scroller of its own`,
    },
  ];
  return { hasClosed: open.some((name) => !stillOpen.has(name)), unchecked: unchecked.filter((one) => !!one) };
}
