import type { Frame } from 'playwright';
import { boxOf, intersect, move, type Point } from '../model/geometry';
import type { Measurement } from '../page/measure';
import type { Scroller } from '../page/measure/scrollers';
import { callIn, type Tab } from './browser/tab';
import { settle, type SettleOptions } from './settle';
import { unlessFrozen } from './timeouts';
import { stopsFor, unroll, type ScrollContent, type View } from './unroll';

const ORIGIN = { x: 0, y: 0 };

/** Undefined while it has no document that can answer. */
async function frameAt(tab: Tab, index: number): Promise<Frame | undefined> {
  const handle = await tab.page.evaluateHandle((at) => window.__designGate.iframeAt(at), index);
  const frame = await handle.asElement()?.contentFrame();
  await handle.dispose();
  return frame?.url() && (await frame.evaluate(() => !!window.__designGate && !!document.body).catch(() => false))
    ? frame
    : undefined;
}

/** The iframe's own document, a screenful at a time. */
async function walkDocument(tab: Tab, view: View, options: SettleOptions, iframe: Scroller): Promise<ScrollContent> {
  const stops = await view.call('scrollStops');
  const [x = 0, y = 0] = stops.at(-1) ?? [];
  const wanted: [number, number][] = [[0, 0], ...stops.slice(0, -1)];
  const tiles: ScrollContent['tiles'] = [];
  const [area, maxStops] = [boxOf(iframe.port), stopsFor(iframe)];
  const scrollTo = (stop: [number, number]): Promise<Point> =>
    unlessFrozen(options.timeout * 2, view.call('scrollTo', stop));
  for (const stop of wanted.slice(0, maxStops)) {
    const at = await scrollTo(stop);
    await settle(tab, options);
    tiles.push({ at, area, viewport: area, changes: 0, screenshot: await view.screenshot(area, area, 1) });
  }
  await scrollTo([x, y]);
  await settle(tab, options);
  // In a right-to-left document the positions are negative.
  const left = Math.min(...tiles.map(({ at }) => at.x));
  const placed = tiles.map((tile) => ({ ...tile, at: { x: Math.round(tile.at.x - left), y: Math.round(tile.at.y) } }));
  return {
    ...iframe,
    offset: { x: x - left, y },
    tiles: placed,
    complete: wanted.length <= maxStops && !iframe.isCut,
  };
}

/** What is scrolled out of sight in each iframe: in its document, and in that document's own scrollers. */
export async function unrollIframes(
  tab: Tab,
  options: SettleOptions,
  { iframes, viewport, page }: Measurement,
): Promise<ScrollContent[]> {
  const contents: ScrollContent[] = [];
  for (const [index, iframe] of iframes.entries()) {
    const frame = await frameAt(tab, index);
    if (!frame) continue;
    const { port } = iframe;
    const view: View = {
      call: (method, ...[argument]) => callIn(frame, method, argument),
      screenshot: (area, own, scale) =>
        tab.screenshot(intersect(move(area, port.x - own.x, port.y - own.y), page), viewport, scale),
    };
    if (await view.call('canScroll')) contents.push(await walkDocument(tab, view, options, iframe));
    const inner = await view.call('measure', {
      mask: [],
      rules: [],
      strict: false,
      detail: false,
      unroll: true,
    });
    for (const content of await unroll(tab, options, inner.scrollers, view))
      contents.push({
        ...content,
        element: iframe.element,
        carried: [],
        port: move(content.port, port.x - inner.viewport.x, port.y - inner.viewport.y),
      });
    // An iframe in an iframe is not walked.
    for (const nested of inner.iframes)
      contents.push({
        ...iframe,
        name: `${nested.name} in ${iframe.name}`,
        offset: ORIGIN,
        tiles: [],
        complete: false,
      });
  }
  return contents;
}
