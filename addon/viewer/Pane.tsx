import React, { useEffect, useRef, useState, type CSSProperties, type PointerEvent, type ReactElement } from 'react';
import type { Box, Point } from '../../src/model/geometry';
import type { Place } from './places';
import type { CameraControl } from './use-camera';

export interface Layer {
  url: string;
  name: string;
  style?: CSSProperties;
  /** Only these parts of the image are shown. */
  parts?: Box[];
}

interface PaneProps {
  label: string;
  layers: Layer[];
  control: CameraControl;
  highlight?: Box;
  /** Outlined, with the rest left as it is. */
  region?: Place;
  /** Where the slider divides the pane, from 0 to 1. */
  divider?: number;
  onPoint(point: Point | undefined): void;
  onDivide(share: number): void;
}

const outlineOf = ({ x, y, width, height }: Box): string => `M${x} ${y}h${width}v${height}h${-width}z`;

function Picture({ url, name, style: given, parts }: Layer): ReactElement {
  const [failed, setFailed] = useState<string>();
  const style = { ...given, clipPath: parts && `path('M0 0${parts.map(outlineOf).join('')}')` };
  return failed === url ? (
    <p className="dg-gone" role="alert">
      The {name.toLowerCase()} image could not be loaded from <code>{decodeURIComponent(url.replace(/\?.*/, ''))}</code>
      . Reload; if its file is gone, run the gate again.
    </p>
  ) : (
    <img src={url} alt={name} draggable={false} style={style} onError={() => setFailed(url)} />
  );
}

export function Pane({
  label,
  layers,
  control,
  highlight,
  region,
  divider,
  onPoint,
  onDivide,
}: PaneProps): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const pointers = useRef(new Map<number, Point>()).current;
  const {
    camera: { x, y, zoom },
    pane,
  } = control;
  const corner = { x: Math.round(pane.width / 2 - x * zoom), y: Math.round(pane.height / 2 - y * zoom) };
  const inImage = ({ clientX, clientY }: { clientX: number; clientY: number }): Point => {
    const { left = 0, top = 0 } = element.current?.getBoundingClientRect() ?? {};
    return { x: (clientX - left - corner.x) / zoom, y: (clientY - top - corner.y) / zoom };
  };

  // React's own wheel listener is passive, and could not keep the browser from zooming the page.
  useEffect(() => {
    const target = element.current;
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      control.zoomBy(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100), inImage(event));
    };
    target?.addEventListener('wheel', onWheel, { passive: false });
    return () => target?.removeEventListener('wheel', onWheel);
  });

  const drag = (event: PointerEvent): void => {
    const [from, to] = [pointers.get(event.pointerId), { x: event.clientX, y: event.clientY }];
    if (!from) return;
    pointers.set(event.pointerId, to);
    control.panBy((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
    const other = [...pointers.values()].find((point) => point !== to);
    if (!other) return;
    const spread = (point: Point): number => Math.max(1, Math.hypot(point.x - other.x, point.y - other.y));
    control.zoomBy(
      spread(to) / spread(from),
      inImage({ clientX: (to.x + other.x) / 2, clientY: (to.y + other.y) / 2 }),
    );
  };
  const divide = ({ clientX, pointerId, currentTarget }: PointerEvent): void => {
    const share = (clientX - (element.current?.getBoundingClientRect().left ?? 0)) / pane.width;
    if (currentTarget.hasPointerCapture(pointerId)) onDivide(Math.min(1, Math.max(0, share)));
  };
  const over = (box: Box): CSSProperties => ({
    left: corner.x + box.x * zoom,
    top: corner.y + box.y * zoom,
    width: box.width * zoom,
    height: box.height * zoom,
  });

  const placed: CSSProperties = {
    transform: `translate(${corner.x}px, ${corner.y}px) scale(${zoom})`,
    imageRendering: zoom >= 1 ? 'pixelated' : 'auto',
  };
  return (
    <div
      ref={element}
      className="dg-pane"
      role="group"
      aria-label={`${label}. Arrow keys pan, plus and minus zoom.`}
      tabIndex={0}
      onKeyDown={control.onKeyDown}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      }}
      onPointerMove={(event) => {
        const point = inImage(event);
        onPoint({ x: Math.floor(point.x), y: Math.floor(point.y) });
        drag(event);
      }}
      onLostPointerCapture={({ pointerId }) => pointers.delete(pointerId)}
      onPointerLeave={() => onPoint(undefined)}
    >
      {layers.map((layer) => (
        <div key={layer.name} className="dg-layer" style={layer.style}>
          <Picture {...layer} style={placed} />
        </div>
      ))}
      {divider !== undefined && (
        <div
          className="dg-divider"
          style={{ left: `${divider * 100}%` }}
          onPointerDown={(event) => {
            event.stopPropagation();
            event.currentTarget.setPointerCapture(event.pointerId);
          }}
          onPointerMove={divide}
        />
      )}
      {region && <div className="dg-region" data-known={region.isKnown} style={over(region.box)} />}
      {highlight && <div className="dg-highlight" style={over(highlight)} />}
      <span className="dg-caption">{label}</span>
    </div>
  );
}
