import type { Box } from '../../src/model/geometry';
import type { Layer } from './Pane';
import type { CameraControl } from './use-camera';

export const VIEWS = ['Side by side', 'Diff', 'Slider', 'Onion skin', 'Blink'] as const;
export type View = (typeof VIEWS)[number];

/** The panes of a view, each with its images from the bottom up. */
export function panesOf(
  view: View,
  reference: Layer | undefined,
  candidate: Layer,
  diff: Layer | undefined,
  mix: number,
  flipped: boolean,
): { label: string; layers: Layer[] }[] {
  const alone = (layer: Layer): { label: string; layers: Layer[] } => ({ label: layer.name, layers: [layer] });
  if (!reference) return [alone(candidate)];
  if (view === 'Diff' && diff) return [{ label: 'Red: changed. Amber: tolerated', layers: [diff] }];
  if (view === 'Blink')
    return [
      {
        label: (flipped ? candidate : reference).name,
        layers: [reference, candidate].map((layer) => ({
          ...layer,
          style: { opacity: Number(flipped === (layer === candidate)) },
        })),
      },
    ];
  if (view === 'Onion skin')
    return [
      {
        label: `${candidate.name} at ${mix}% over ${reference.name.toLowerCase()}`,
        layers: [reference, { ...candidate, style: { opacity: mix / 100 } }],
      },
    ];
  if (view === 'Slider')
    return [
      {
        label: `${reference.name} | ${candidate.name}`,
        layers: [
          { ...reference, style: { clipPath: `inset(0 ${100 - mix}% 0 0)` } },
          { ...candidate, style: { clipPath: `inset(0 0 0 ${mix}%)` } },
        ],
      },
    ];
  return [alone(reference), alone(candidate)];
}

/** A change that is narrower than this, in screen pixels, would be lost under the divider. */
const NARROW = 48;

/** Where the slider opens, in percent: in the middle, unless that is on top of a small change. */
export function dividerBeside(change: Box | undefined, { opening, pane }: CameraControl): number {
  if (!change) return 50;
  const [left, width] = [(change.x - opening.x) * opening.zoom, change.width * opening.zoom];
  const isCovered = width < NARROW && Math.abs(left + width / 2) < NARROW / 2;
  return isCovered ? Math.max(0, Math.floor(50 + ((left - NARROW / 2) / pane.width) * 100)) : 50;
}
