import type { Box } from '../../src/model/geometry';
import type { Layer } from './Pane';
import type { Areas } from './places';
import type { CameraControl } from './use-camera';

export const VIEWS = ['Side by side', 'Diff', 'Slider', 'Onion skin', 'Blink'] as const;
export type View = (typeof VIEWS)[number];

interface PaneContent {
  label: string;
  /** From the bottom up. */
  layers: Layer[];
}

interface Pictures {
  reference?: Layer;
  candidate: Layer;
  diff?: Layer;
  areas?: Areas;
}

function diffPane(reference: Layer, { candidate, diff, areas }: Pictures): PaneContent {
  if (!diff)
    return {
      label: 'Black: the same',
      layers: [reference, { ...candidate, style: { mixBlendMode: 'difference' } }],
    };
  if (!areas) return { label: 'Red: changed. Amber: tolerated', layers: [diff] };
  const known = { url: diff.url, name: 'Known differences', style: { filter: 'hue-rotate(215deg)' } };
  return {
    label: 'Red: new. Blue: known',
    layers: [known, { ...diff, parts: areas.fresh }, { ...known, name: 'Known among the new', parts: areas.known }],
  };
}

export function panesOf(view: View, pictures: Pictures, mix: number, flipped: boolean): PaneContent[] {
  const { reference, candidate } = pictures;
  const alone = (layer: Layer): PaneContent => ({ label: layer.name, layers: [layer] });
  if (!reference) return [alone(candidate)];
  if (view === 'Diff') return [diffPane(reference, pictures)];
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
