import { colourAt, filled, inkBox, rowOf, type Pixels } from '../../image/pixels';
import { checkPixelLimit, decode, encode, isPng, sizeOfPng } from '../../image/png';
import type { Screenshot } from '../../model/capture';
import { toHex } from '../../model/colour';
import type { System } from '../../model/config';
import { boxOf } from '../../model/geometry';
import { appCrashed, screenUnsettled, unsoundScreenshot } from '../../wording/errors/native';
import { clip } from '../clip';
import { frameForExport, type Framed } from '../frame';
import { guessScale } from '../scale';
import type { CaptureTarget } from '../target';
import { aboveSystemBar } from '../validate';
import type { Device } from './device';

async function grab(device: Device): Promise<Pixels> {
  const png = await device.screenshot();
  const undecodable = unsoundScreenshot(png.length);
  if (!isPng(png)) throw undecodable;
  checkPixelLimit(sizeOfPng(png), 'screen');
  const screen = await decode(png).catch(() => Promise.reject(undecodable));
  const bar = Math.min(screen.height - 1, device.statusBarHeight(screen));
  const plain = filled({ width: screen.width, height: 1 }, colourAt(screen, 0, bar)).data;
  for (let y = 0; y < bar; y++) plain.copy(rowOf(screen, y));
  return screen;
}

/** Waits for two equal frames. A flat one may be the launch screen, so it counts only once the time is up. */
async function stillFrame(device: Device, timeout: number, allowBlank: boolean): Promise<Pixels> {
  const deadline = performance.now() + timeout;
  for (let last: Pixels | undefined; ;) {
    const screen = await grab(device);
    const crash = await device.crash();
    if (crash) throw appCrashed(crash);
    const late = performance.now() > deadline;
    if (
      last?.data.equals(screen.data) &&
      (late || allowBlank || inkBox(aboveSystemBar(screen), colourAt(screen, 0, 0)))
    )
      return screen;
    if (late && last) throw screenUnsettled(timeout);
    last = screen;
  }
}

async function frameScreen(screen: Pixels, { framing, design }: CaptureTarget): Promise<Framed> {
  const view = { pixels: screen, origin: { x: 0, y: 0 }, scale: 1, padding: colourAt(screen, 0, 0) };
  // A design is drawn in points and a screenshot is in device pixels, so only their sizes can relate them.
  if (design)
    return frameForExport(view, [{ rule: 'page', box: boxOf(screen) }], {
      ...design,
      scale: guessScale([screen], design.size),
      scaleFrom: 'size',
    });
  return {
    ...(await clip(view, boxOf(screen), framing?.scale ?? 1, framing?.fit)),
    framing: framing ?? { rule: 'page', scale: 1 },
  };
}

export async function captureScreen(
  device: Device,
  target: CaptureTarget,
  options: { timeout: number; system: System; allowBlank?: boolean },
): Promise<Screenshot> {
  const screen = await stillFrame(device, options.timeout, !!options.allowBlank);
  const { pixels, ...framed } = await frameScreen(screen, target);
  const background = toHex(colourAt(screen, 0, 0));
  const bar = device.statusBarHeight(screen);
  const masks = bar ? [{ ...boxOf(screen), height: bar }] : [];
  return {
    png: await encode(pixels),
    facts: {
      ...framed,
      masks,
      background,
      backdrop: background,
      system: options.system,
      browser: device.name,
      fillsScreen: true,
      onDevice: true,
      hasText: false,
      findings: [],
      fallbackFonts: [],
    },
  };
}
