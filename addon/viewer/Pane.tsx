import React, { useEffect, useRef, type CSSProperties, type ReactElement } from 'react';
import type { Box, Point } from '../../src/model/geometry';
import type { CameraControl } from './use-camera';

export interface Layer {
  url: string;
  name: string;
  style?: CSSProperties;
}

interface PaneProps {
  label: string;
  layers: Layer[];
  control: CameraControl;
  highlight?: Box;
  /** Where the slider divides the pane, from 0 to 1. */
  divider?: number;
  onPoint(point: Point | undefined): void;
}

export function Pane({ label, layers, control, highlight, divider, onPoint }: PaneProps): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const dragged = useRef<Point>();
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
        dragged.current = { x: event.clientX, y: event.clientY };
      }}
      onPointerMove={(event) => {
        const point = inImage(event);
        onPoint({ x: Math.floor(point.x), y: Math.floor(point.y) });
        if (!dragged.current) return;
        control.panBy(event.clientX - dragged.current.x, event.clientY - dragged.current.y);
        dragged.current = { x: event.clientX, y: event.clientY };
      }}
      onLostPointerCapture={() => (dragged.current = undefined)}
      onPointerLeave={() => onPoint(undefined)}
    >
      {layers.map(({ url, name, style }) => (
        <div key={name} className="dg-layer" style={style}>
          <img src={url} alt={name} draggable={false} style={placed} />
        </div>
      ))}
      {divider !== undefined && <div className="dg-divider" style={{ left: `${divider * 100}%` }} />}
      {highlight && (
        <div
          className="dg-highlight"
          style={{
            left: corner.x + highlight.x * zoom,
            top: corner.y + highlight.y * zoom,
            width: highlight.width * zoom,
            height: highlight.height * zoom,
          }}
        />
      )}
      <span className="dg-caption">{label}</span>
    </div>
  );
}
