import { colourAt, inkBox, type Pixels } from '../image/pixels';
import { decode, isPng, PNG_HEADER_BYTES } from '../image/png';
import type { CaptureFacts } from '../model/capture';
import { toHex } from '../model/colour';
import { firstLine, type Problem } from '../model/errors';
import { formatSize } from '../model/geometry';

const MIN_SIDE = 8;

export interface Expectations {
  strict: boolean;
  allowBlank?: boolean;
}

type Facts = Pick<CaptureFacts, 'framing' | 'background' | 'fillsScreen' | 'masks'>;

function checkContent(image: Pixels, facts: Facts, { strict, allowBlank }: Expectations): Problem | undefined {
  if (allowBlank) return undefined;
  const size = { width: image.width / facts.framing.scale, height: image.height / facts.framing.scale };
  if (Math[strict ? 'min' : 'max'](size.width, size.height) < MIN_SIDE)
    return {
      code: 'too-small',
      text: `the render is ${formatSize(size)} px, under ${MIN_SIDE} px. If that is intended, set allowBlank.`,
    };

  const corner = colourAt(image, 0, 0);
  if ((facts.masks.length && !facts.fillsScreen) || inkBox(image, corner)) return undefined;
  if (strict || facts.fillsScreen || toHex(corner) === facts.background)
    return {
      code: 'blank',
      text: `the render is one flat colour (${toHex(corner)}). If painting nothing is intended, set allowBlank.`,
    };
  return undefined;
}

/** The decoded image, or why it is not a sound render. */
export async function validate(
  { png, facts, pixels: known }: { png: Buffer; facts: Facts; pixels?: Pixels },
  expectations: Expectations,
): Promise<{ pixels: Pixels; problem?: undefined } | { problem: Problem }> {
  const unusable = (code: string, what: string): { problem: Problem } => ({
    problem: { code, text: `the screenshot ${what}. The capture tool is at fault: run again.` },
  });
  if (png.length <= PNG_HEADER_BYTES) return unusable('empty-capture', `holds only ${png.length} bytes`);
  if (!isPng(png)) return unusable('undecodable', 'is not a PNG');
  let pixels: Pixels;
  try {
    pixels = known ?? (await decode(png));
  } catch (error) {
    return unusable('undecodable', `does not decode (${firstLine(error)})`);
  }
  const problem = checkContent(pixels, facts, expectations);
  return problem ? { problem } : { pixels };
}
