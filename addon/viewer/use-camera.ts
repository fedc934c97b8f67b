import { useEffect, useState, type KeyboardEvent, type RefObject } from 'react';
import type { Box, Point, Size } from '../../src/model/geometry';

const PADDING = 16;
const ZOOM = { least: 0.02, most: 64, step: 1.5 };
const KEY_PAN = 40;
/** The screen pixels that a place should span, and how far to zoom for that. */
const FOCUS = { leastSize: 24, mostZoom: 12 };

/** Which point of the image is in the middle of each pane, and how many screen pixels an image pixel takes. */
export interface Camera extends Point {
  zoom: number;
}

export interface CameraControl {
  camera: Camera;
  /** Where it stands until the user moves it. */
  opening: Camera;
  pane: Size;
  /** These need no focus. The arrow keys do, as they also scroll. */
  zoomKeys: Record<string, () => void>;
  zoomBy(factor: number, about?: Point): void;
  panBy(x: number, y: number): void;
  fit(): void;
  onKeyDown(event: KeyboardEvent): void;
}

function usePaneSize(element: RefObject<HTMLElement>, layout: unknown): Size {
  const [size, setSize] = useState({ width: 300, height: 200 });
  useEffect(() => {
    const pane = element.current?.querySelector('.dg-pane');
    const observer = new ResizeObserver(
      ([entry]) => entry && setSize({ width: entry.contentRect.width, height: entry.contentRect.height }),
    );
    if (pane) observer.observe(pane);
    return () => observer.disconnect();
  }, [element, layout]);
  return size;
}

/** One camera for all panes, which keeps them in step. It shows the whole image, or `focus`, until the user moves it. */
export function useCamera(
  stage: RefObject<HTMLElement>,
  layout: unknown,
  image: Size,
  scale: number,
  focus: Box | undefined,
  /** The view goes back to `focus` whenever this changes. */
  visit: unknown,
): CameraControl {
  const pane = usePaneSize(stage, layout);
  const [moved, setMoved] = useState<Camera>();
  useEffect(() => setMoved(undefined), [visit]);

  const fitting = (size: Size, most: number): number =>
    Math.max(
      ZOOM.least,
      Math.min(most / scale, (pane.width - 2 * PADDING) / size.width, (pane.height - 2 * PADDING) / size.height),
    );
  // Enlarged by a fraction, some pixels would be wider than others.
  const even = (zoom: number): number => (zoom > 1 ? Math.floor(zoom) : zoom);
  const whole = { x: image.width / 2, y: image.height / 2, zoom: even(fitting(image, 3)) };
  // A place is brought closer if the image had to shrink to fit, or if the place is too small to see.
  const studied =
    focus &&
    even(
      Math.min(
        fitting(focus, FOCUS.mostZoom),
        Math.max(1 / scale, FOCUS.leastSize / Math.max(focus.width, focus.height)),
      ),
    );
  const near = focus &&
    studied &&
    studied > whole.zoom && { x: focus.x + focus.width / 2, y: focus.y + focus.height / 2, zoom: studied };
  const opening = near || whole;
  const camera = moved ?? opening;

  const panBy = (x: number, y: number): void =>
    setMoved((last = camera) => ({ ...last, x: last.x - x / last.zoom, y: last.y - y / last.zoom }));
  const zoomBy = (factor: number, about: Point = camera): void =>
    setMoved((last = camera) => {
      const zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, last.zoom * factor));
      const kept = last.zoom / zoom;
      return { zoom, x: about.x + (last.x - about.x) * kept, y: about.y + (last.y - about.y) * kept };
    });
  const fit = (): void => setMoved(focus && whole);
  const keys: Record<string, () => void> = {
    ArrowLeft: () => panBy(KEY_PAN, 0),
    ArrowRight: () => panBy(-KEY_PAN, 0),
    ArrowUp: () => panBy(0, KEY_PAN),
    ArrowDown: () => panBy(0, -KEY_PAN),
  };
  const zoomKeys = {
    '+': () => zoomBy(ZOOM.step),
    '=': () => zoomBy(ZOOM.step),
    '-': () => zoomBy(1 / ZOOM.step),
    '0': fit,
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  return { camera, opening, pane, zoomKeys, zoomBy, panBy, fit, onKeyDown };
}
