import React, {
  useEffect,
  useMemo,
  useRef,
  useState,
  type ComponentType,
  type ReactElement,
  type ReactNode,
} from 'react';
import type { Box, Point } from '../../src/model/geometry';
import { Pane, type Layer } from './Pane';
import { colourUnder, useImage, type ImageUrls } from './images';
import { useCamera } from './use-camera';

const VIEWS = ['Side by side', 'Diff', 'Slider', 'Onion skin', 'Blink'] as const;
type View = (typeof VIEWS)[number];
const BLINK_INTERVAL = 600;

export interface ControlProps {
  pressed?: boolean;
  label?: string;
  disabled?: boolean;
  onClick(): void;
  children: ReactNode;
}

export interface ViewerProps {
  urls: ImageUrls;
  /** What to call the reference: the design, or the baseline. */
  referenceName: string;
  scale: number;
  /** The view moves to it. */
  highlight?: Box;
  /** Marked in each image in its place, with the view left as it is. */
  marked?: { reference: Box; built: Box };
  /** The host's own button, so that the viewer looks at home in Storybook and in the report. */
  Control: ComponentType<ControlProps>;
}

function useBlink(active: boolean): boolean {
  const [flipped, setFlipped] = useState(false);
  useEffect(() => {
    const timer = active ? setInterval(() => setFlipped((last) => !last), BLINK_INTERVAL) : undefined;
    return () => clearInterval(timer);
  }, [active]);
  return flipped;
}

function panesOf(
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

const Swatch = ({ name, colour }: { name: string; colour?: string }): ReactElement | null =>
  colour ? (
    <span>
      {name} <i className="dg-swatch" style={{ background: colour }} /> <code>{colour}</code>
    </span>
  ) : null;

export function Viewer({ urls, referenceName, scale, highlight, marked, Control }: ViewerProps): ReactElement {
  const [view, setView] = useState<View>('Side by side');
  const [mix, setMix] = useState(50);
  const [point, setPoint] = useState<Point>();
  const [reference, candidate] = [useImage(urls.reference), useImage(urls.candidate)];
  const readsColours = useMemo(() => colourUnder(candidate, { x: 0, y: 0 }) !== undefined, [candidate]);
  const stage = useRef<HTMLDivElement>(null);
  const layer = (url: string | undefined, name: string): Layer | undefined => (url ? { url, name } : undefined);
  const panes = panesOf(
    view,
    layer(urls.reference, referenceName),
    { url: urls.candidate ?? '', name: 'Built' },
    layer(urls.diff, 'Diff'),
    mix,
    useBlink(view === 'Blink'),
  );
  const largest = (side: 'naturalWidth' | 'naturalHeight'): number =>
    Math.max(1, reference?.[side] ?? 0, candidate?.[side] ?? 0);
  const control = useCamera(
    stage,
    panes.length,
    { width: largest('naturalWidth'), height: largest('naturalHeight') },
    scale,
    highlight,
  );

  if (candidate === null) return <p className="dg-gone">The images of this result are gone. Run the story again.</p>;
  return (
    <div className="dg-viewer">
      <div className="dg-toolbar">
        {urls.reference && (
          <div role="group" aria-label="View">
            {VIEWS.map((name) => (
              <Control
                key={name}
                pressed={view === name}
                disabled={name === 'Diff' && !urls.diff}
                onClick={() => setView(name)}
              >
                {name}
              </Control>
            ))}
          </div>
        )}
        <div role="group" aria-label="Zoom" className="dg-zoom">
          <Control label="Zoom out" onClick={() => control.zoomBy(1 / 1.5)}>
            −
          </Control>
          <output aria-label="Zoom level">{Math.round(control.camera.zoom * scale * 100)}%</output>
          <Control label="Zoom in" onClick={() => control.zoomBy(1.5)}>
            +
          </Control>
          <Control onClick={control.fit}>Fit</Control>
        </div>
      </div>
      <div ref={stage} className="dg-stage">
        {panes.map((pane, at) => (
          <Pane
            key={at}
            {...pane}
            control={control}
            highlight={
              marked?.[pane.layers.every(({ name }) => name === referenceName) ? 'reference' : 'built'] ?? highlight
            }
            onPoint={setPoint}
            divider={view === 'Slider' && urls.reference ? mix / 100 : undefined}
          />
        ))}
      </div>
      {urls.reference && (view === 'Slider' || view === 'Onion skin') && (
        <input
          type="range"
          aria-label={view === 'Slider' ? 'Divider position' : 'Opacity of the built UI'}
          value={mix}
          onChange={({ target }) => setMix(target.valueAsNumber)}
        />
      )}
      <p className="dg-readout">
        {point ? (
          <>
            <code>
              {Math.floor(point.x / scale)}, {Math.floor(point.y / scale)}
            </code>
            <Swatch name={referenceName} colour={colourUnder(reference, point)} />
            <Swatch name="Built" colour={colourUnder(candidate, point)} />
          </>
        ) : (
          `${readsColours ? 'Point to read colours. ' : ''}Drag to pan. Ctrl or ⌘ and scroll to zoom.`
        )}
      </p>
    </div>
  );
}
