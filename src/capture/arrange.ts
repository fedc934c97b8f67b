import type { Framing } from '../model/capture';
import type { Box } from '../model/geometry';
import { Tab } from './browser/tab';
import type { CaptureOptions } from './options';
import { USUAL_SCALES } from './scale';
import type { CaptureTarget, DesignImage } from './target';

/** How the page was arranged for its reference. */
export interface Arrangement extends Pick<Framing, 'component' | 'width' | 'room' | 'canvas'> {
  target: CaptureTarget;
  /** Where the export's margin lies, from the corner of the component's extent. */
  window?: Box;
  /** The export is trimmed to the component's letters. */
  isTrimmed?: boolean;
}

async function fitToExport(
  tab: Tab,
  given: CaptureTarget,
  design: DesignImage,
  keepWidth: boolean,
): Promise<Arrangement> {
  const { size, content, matte, isTight, scale: named, layers } = design;
  const fit = await tab.call('fitExport', {
    size,
    content,
    matte,
    isTight,
    scales: named ? [named] : [...USUAL_SCALES],
    anyScale: !named,
    keepWidth: keepWidth || !!layers?.ownWords?.hugs,
    box: layers?.box,
    ownWords: !!layers?.ownWords,
  });
  if (!fit) return { target: given };
  const { scale, component, width, room, canvas, window, isTrimmed } = fit;
  const target = { ...given, design: scale === named ? design : { ...design, scale, scaleFrom: 'size' as const } };
  return { target, component: component || undefined, width, room, canvas, window, isTrimmed };
}

/** Lays the page out as its export shows it, or as its baseline recorded. */
export async function arrange(tab: Tab, options: CaptureOptions, target: CaptureTarget): Promise<Arrangement> {
  const { design, framing } = target;
  if (options.fullPage || options.crop) return { target };
  const { component, width, room, canvas } = framing ?? {};
  const arrangement = design
    ? await fitToExport(tab, target, design, !!options.width)
    : { target, component, width, room, canvas };
  if (arrangement.width ?? arrangement.room ?? arrangement.canvas) {
    const { target: _target, ...layout } = arrangement;
    await tab.call('layOut', layout);
  }
  return arrangement;
}
