import { colourAt, inkBox, type Pixels } from '../image/pixels';
import { decode, isPng, PNG_HEADER_BYTES } from '../image/png';
import type { CaptureFacts } from '../model/capture';
import { toHex } from '../model/colour';
import type { Problem } from '../model/errors';
import { blank, emptyCapture, tooSmall, undecodable } from '../wording/errors/capture';
import { problemOf } from '../wording/errors/run';

const MIN_SIDE = 8;

export interface Expectations {
  strict: boolean;
  allowBlank?: boolean;
}

type Facts = Pick<CaptureFacts, 'framing' | 'background' | 'fillsScreen' | 'masks' | 'onDevice'>;

/** Leaves out the home indicator or the navigation bar, which is up to 48 points high. */
export function aboveSystemBar(screen: Pixels): Pixels {
  const bar = Math.floor(Math.min(Math.min(screen.width, screen.height) * 0.134, screen.height * 0.075));
  return { ...screen, height: screen.height - bar };
}

function checkContent(image: Pixels, facts: Facts, { strict, allowBlank }: Expectations): Problem | undefined {
  if (allowBlank) return undefined;
  const size = { width: image.width / facts.framing.scale, height: image.height / facts.framing.scale };
  if (Math[strict ? 'min' : 'max'](size.width, size.height) < MIN_SIDE) return problemOf(tooSmall(size, MIN_SIDE));

  const corner = colourAt(image, 0, 0);
  if ((facts.masks.length && !facts.fillsScreen) || inkBox(facts.onDevice ? aboveSystemBar(image) : image, corner))
    return undefined;
  if (strict || facts.fillsScreen || toHex(corner) === facts.background) return problemOf(blank(toHex(corner)));
  return undefined;
}

/** The decoded image, or why it is not a sound render. */
export async function validate(
  { png, facts, pixels: known }: { png: Buffer; facts: Facts; pixels?: Pixels },
  expectations: Expectations,
): Promise<{ pixels: Pixels; problem?: undefined } | { problem: Problem }> {
  if (png.length <= PNG_HEADER_BYTES) return { problem: problemOf(emptyCapture(png.length)) };
  if (!isPng(png)) return { problem: problemOf(undecodable()) };
  let pixels: Pixels;
  try {
    pixels = known ?? (await decode(png));
  } catch (error) {
    return { problem: problemOf(undecodable(error)) };
  }
  const problem = checkContent(pixels, facts, expectations);
  return problem ? { problem } : { pixels };
}
