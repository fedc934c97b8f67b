import React, {
  useEffect,
  useMemo,
  useRef,
  useState,
  type ComponentType,
  type ReactElement,
  type ReactNode,
} from 'react';
import { union, type Box, type Point } from '../../src/model/geometry';
import { count } from '../../src/wording/words';
import { Pane } from './Pane';
import type { Areas, Place } from './places';
import { colourUnder, useImage, type ImageUrls } from './images';
import { useCamera } from './use-camera';
import { useKeys } from './use-keys';
import type { View } from './views';
import { dividerBeside, panesOf, VIEWS } from './views';

const BLINK_INTERVAL = 600;

export interface ControlProps {
  pressed?: boolean;
  label?: string;
  /** The key that does the same. */
  keys?: string;
  disabled?: boolean;
  onClick(): void;
  children: ReactNode;
}

/** One thing, as it lies in each image. */
export interface Mark {
  reference: Box;
  built: Box;
}

export interface ViewerProps {
  urls: ImageUrls;
  /** What to call the reference: the design, or the baseline. */
  referenceName: string;
  scale: number;
  view?: View;
  onView(view: View): void;
  /** The view opens on the first, and steps between them. */
  places: Place[];
  areas?: Areas;
  /** The view moves to it. */
  mark?: Mark;
  /** The user has stepped to a region. */
  onLeaveMark(): void;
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

const Swatch = ({ name, colour }: { name: string; colour?: string }): ReactElement | null =>
  colour ? (
    <span>
      {name} <i className="dg-swatch" style={{ background: colour }} /> <code>{colour}</code>
    </span>
  ) : null;

export function Viewer(props: ViewerProps): ReactElement {
  const { scale, places, areas, mark, onView, Control, view = 'Side by side' } = props;
  const [showsEarlier, setShowsEarlier] = useState(false);
  const urls = showsEarlier ? { ...props.urls, reference: props.urls.earlier, diff: undefined } : props.urls;
  const referenceName = showsEarlier ? 'Design as it was' : props.referenceName;
  const [visit, setVisit] = useState({ index: 0 });
  const region = places[visit.index];
  const stepRegion = (step: number): void => {
    props.onLeaveMark();
    setVisit({ index: (visit.index + step + places.length) % (places.length || 1) });
  };
  const focus = union([mark?.built, mark?.reference]) ?? region?.box;
  const [chosenMix, setMix] = useState<number>();
  const [point, setPoint] = useState<Point>();
  const [reference, candidate] = [useImage(urls.reference), useImage(urls.candidate)];
  const readsColours = useMemo(() => colourUnder(candidate, { x: 0, y: 0 }) !== undefined, [candidate]);
  const stage = useRef<HTMLDivElement>(null);
  const largest = (side: 'naturalWidth' | 'naturalHeight'): number =>
    Math.max(1, reference?.[side] ?? 0, candidate?.[side] ?? 0);
  const control = useCamera(
    stage,
    view,
    { width: largest('naturalWidth'), height: largest('naturalHeight') },
    scale,
    focus,
    mark ?? visit,
  );
  useKeys({
    ...control.zoomKeys,
    v: () => onView(VIEWS[VIEWS.indexOf(view) + 1] ?? 'Side by side'),
    n: () => stepRegion(1),
    p: () => stepRegion(-1),
  });
  const mix = chosenMix ?? (view === 'Slider' ? dividerBeside(focus, control) : 50);
  const pictures = {
    reference: urls.reference ? { url: urls.reference, name: referenceName } : undefined,
    candidate: { url: urls.candidate ?? '', name: 'Built' },
    diff: urls.diff ? { url: urls.diff, name: 'Diff' } : undefined,
    areas,
  };
  const panes = panesOf(view, pictures, mix, useBlink(view === 'Blink'));

  return (
    <div className="dg-viewer">
      <div className="dg-toolbar">
        {urls.reference && (
          <div role="group" aria-label="View">
            {VIEWS.map((name) => (
              <Control key={name} pressed={view === name} onClick={() => onView(name)}>
                {name}
              </Control>
            ))}
          </div>
        )}
        {urls.earlier && (
          <Control pressed={showsEarlier} onClick={() => setShowsEarlier(!showsEarlier)}>
            Design as it was
          </Control>
        )}
        {region && (
          <div role="group" aria-label="Regions" className="dg-regions">
            <Control label="Previous region" keys="p" onClick={() => stepRegion(-1)}>
              ‹
            </Control>
            <output>
              {mark
                ? count(places.length, 'region')
                : `Region ${visit.index + 1} of ${places.length}${region.isKnown ? ', known' : ''}`}
            </output>
            <Control label="Next region" keys="n" onClick={() => stepRegion(1)}>
              ›
            </Control>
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
            highlight={mark?.[pane.layers.every(({ name }) => name === referenceName) ? 'reference' : 'built']}
            region={mark ? undefined : region}
            onPoint={setPoint}
            onDivide={(share) => setMix(Math.round(share * 100))}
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
      <div className="dg-readout">
        <p style={{ visibility: point && 'hidden' }}>
          {readsColours && 'Point to read colours. '}Drag to pan. Pinch to zoom. Keys: j k failures, n p regions, v
          view, + − zoom.
        </p>
        {point && (
          <p>
            <code>
              {Math.floor(point.x / scale)}, {Math.floor(point.y / scale)}
            </code>
            <Swatch name={referenceName} colour={colourUnder(reference, point)} />
            <Swatch name="Built" colour={colourUnder(candidate, point)} />
          </p>
        )}
      </div>
    </div>
  );
}
