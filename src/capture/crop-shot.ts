import { commonColour, crop, inkBox, type Pixels } from '../image/pixels';
import { decode, encode, resize } from '../image/png';
import type { CaptureFacts } from '../model/capture';
import { PAINT_MARGIN } from '../model/edges';
import { fromHex, toHex } from '../model/colour';
import { boxOf, grow, holds, move, scaleBox, snap, toImage } from '../model/geometry';
import type { Painted } from '../page/trial';
import { Tab } from './browser/tab';
import type { View } from './clip';
import { readPaintedWithFaces } from './faces';
import { frame, ruleFor, type Framed } from './frame';
import type { CaptureOptions } from './options';
import { withOverhang } from './overhang';
import { shotScaleFor } from './scale';
import type { PageShot } from './screenshot';
import { isForExport, scaleOf } from './target';

function hasPlainRim({ pixels, padding }: View): boolean {
  const { width, height } = pixels;
  const rim = [
    { x: 0, y: 0, width, height: 1 },
    { x: 0, y: height - 1, width, height: 1 },
    { x: 0, y: 0, width: 1, height },
    { x: width - 1, y: 0, width: 1, height },
  ];
  return rim.every((side) => !inkBox(crop(pixels, side, padding), padding));
}

/** What a transparent export must be flattened onto, where that is a scrim, a gradient or a picture. */
async function screenshotBehind(tab: Tab, { area, measured }: PageShot, view: View, framed: Framed): Promise<Pixels> {
  await tab.call('hideSubject');
  const pixels = await decode(await tab.screenshot(area, measured.viewport, view.scale));
  await tab.call('tryStyles', []);
  const shown = move(scaleBox(boxOf(framed.pixels), 1 / framed.framing.scale), framed.origin.x, framed.origin.y);
  return resize(crop(pixels, snap(toImage(shown, view)), view.padding), framed.pixels);
}

export interface Cropped {
  view: View;
  pixels: Pixels;
  facts: CaptureFacts;
  behind?: Buffer;
}

/** Crops a screenshot by its rule, and gathers what is known about it. */
export async function cropShot(tab: Tab, options: CaptureOptions, shot: PageShot): Promise<Cropped> {
  const { measured, arrangement, area, screenshot } = shot;
  const { target, component, width, room, canvas } = arrangement;
  const declared = measured.subject?.backdrop ?? measured.background;
  const view = {
    pixels: await decode(screenshot),
    origin: area,
    scale: shotScaleFor(scaleOf(target)),
    padding: fromHex(declared),
  };
  const { design } = target;
  const cut = await frame(view, ruleFor(target, measured, options), arrangement, measured);
  const mayOverhang = design && !design.layers?.areCut && !options.crop && !options.fullPage && hasPlainRim(view);
  const framed: Awaited<ReturnType<typeof withOverhang>> =
    mayOverhang && measured.subject ? await withOverhang(view, cut, measured.subject, tab.renderer.density) : cut;
  const { pixels, origin, framing, overhang } = framed;
  const shown = scaleBox(boxOf(pixels), 1 / framing.scale);
  const behind =
    design?.transparent && measured.subject && !hasPlainRim(view)
      ? await screenshotBehind(tab, shot, view, framed)
      : undefined;
  const read = (): Promise<Painted> => (design?.layers ? readPaintedWithFaces(tab) : tab.call('readPainted'));
  const { shapes, leeway, frame: ownBox } = design ? await read() : {};
  return {
    view,
    pixels,
    behind: behind && (await encode(behind)),
    facts: {
      framing: {
        ...framing,
        component,
        width,
        room,
        canvas,
        forExport: isForExport(target) || undefined,
      },
      origin,
      backdrop: behind ? toHex(commonColour(behind, boxOf(behind))) : declared,
      findings: [],
      anchor: measured.anchor,
      system: tab.renderer.system,
      browser: tab.renderer.version,
      browserKind: tab.renderer.kind,
      place:
        framing.rule === 'paint'
          ? { x: Math.round(origin.x - measured.corner.x), y: Math.round(origin.y - measured.corner.y) }
          : undefined,
      rootTop: framing.rule === 'paint' && measured.corner.isInFlow ? measured.corner.y : undefined,
      background: measured.background,
      fillsScreen: shown.width >= measured.viewport.width && shown.height >= measured.viewport.height,
      masks: measured.masks,
      hasText: measured.hasText,
      fallbackFonts: measured.fallbackFonts,
      elements: measured.elements,
      shapes,
      leeway,
      frame: ownBox,
      density: design && tab.renderer.density,
      overhang,
      isWholePage:
        design &&
        framing.rule === 'box' &&
        !framing.fit &&
        holds(grow(move(shown, origin.x, origin.y), PAINT_MARGIN), measured.bounds),
    },
  };
}
