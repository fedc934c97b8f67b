import { colourAt, filled, inkBox, paste, type Pixels } from '../image/pixels';
import { checkPixelLimit, decode, resize } from '../image/png';
import type { CaptureFacts, ElementFacts } from '../model/capture';
import type { Rgb } from '../model/colour';
import { boxOf, join, move, scaleBox, snap, type Box, type Point, type Size } from '../model/geometry';
import type { Unchecked } from '../model/verdict';
import type { Clip } from './clip';
import { MAX_LENGTH, type ScrollContent } from './unroll';

/** The room above each sheet, with a dashed line through it. */
const GAP = 17;
const DASH = filled({ width: 6, height: 1 }, [140, 140, 140]);

const sizeOf = ({ tiles }: ScrollContent): Size =>
  tiles.map(({ area, at }) => ({ ...area, ...at })).reduce(join, boxOf(DASH));

async function stitch(content: ScrollContent, padding: Rgb): Promise<Pixels> {
  const sheet = filled(sizeOf(content), padding);
  for (const { screenshot, at } of content.tiles) paste(sheet, await decode(screenshot), at);
  return sheet;
}

interface Placed {
  content: ScrollContent;
  /** From where its content lies on the page to where it lies in the sheet. */
  shift: Point;
}

/** Moves what each scroller carries to its sheet, where all of it shows, so that the critic looks there. */
function relocate(placed: Placed[], elements?: ElementFacts[]): Pick<CaptureFacts, 'elements' | 'sheets'> {
  const shifts = new Map(placed.flatMap(({ content, shift }) => content.carried.map((index) => [index, shift])));
  const moveWith = (index: number, box: Box): Box => {
    const { x, y } = shifts.get(index) ?? { x: 0, y: 0 };
    return move(box, x, y);
  };
  return {
    elements: elements?.map((element, index) => ({ ...element, box: moveWith(index, element.box) })),
    sheets: placed.map(({ content: { port, element }, shift }) => ({
      port: moveWith(element, port),
      copy: move(port, shift.x, shift.y),
    })),
  };
}

/** Lays the whole content of each scroller under the picture, as a sheet. */
export async function appendScrollContent(
  { pixels, origin, scale }: Clip & { scale: number },
  contents: ScrollContent[],
  padding: Rgb,
  elements?: ElementFacts[],
): Promise<{ pixels: Pixels } & Pick<CaptureFacts, 'elements' | 'sheets'>> {
  const under = (above: Size, sheet: Size): Size => ({
    width: Math.max(above.width, sheet.width),
    height: above.height + GAP + sheet.height,
  });
  const scaled = (size: Size): Size => snap(scaleBox(boxOf(size), scale));
  checkPixelLimit(contents.map((content) => scaled(sizeOf(content))).reduce(under, pixels), 'scrolled');

  const placed: (Placed & { sheet: Pixels; top: number })[] = [];
  let size: Size = pixels;
  for (const content of contents) {
    const sheet = await resize(await stitch(content, padding), scaled(sizeOf(content)));
    // The dashes over an empty sheet would make a blank render look sound.
    if (!inkBox(sheet, colourAt(sheet, 0, 0))) continue;
    const { port, offset } = content;
    const top = size.height + GAP;
    const shift = { x: origin.x - port.x + offset.x, y: origin.y + top / scale - port.y + offset.y };
    placed.push({ content, sheet, top, shift });
    size = under(size, sheet);
  }
  if (!placed.length) return { pixels, elements };

  const whole = filled(size, padding);
  paste(whole, pixels, { x: 0, y: 0 });
  for (const { sheet, top } of placed) {
    for (let x = 0; x < size.width; x += DASH.width * 2) paste(whole, DASH, { x, y: top - (GAP + 1) / 2 });
    paste(whole, sheet, { x: 0, y: top });
  }
  return { pixels: whole, ...relocate(placed, elements) };
}

export const leftUnrolled = (contents: ScrollContent[]): Unchecked[] =>
  contents
    .filter(({ complete }) => !complete)
    .map(({ name }) => ({
      what: `the end of ${name}`,
      why: `it scrolls further than ${MAX_LENGTH.scroller} px, or is an iframe that is cut or holds another`,
    }));
