import React, { type CSSProperties, type ReactElement } from 'react';
import type { RungResult } from '../../src/model/verdict';
import type { ImageUrls } from '../viewer/images';
import { closeUpOf, WINDOW, type Placing } from './close-up';
import type { Example } from './examples';

export interface Showing {
  urlsOf(rung: RungResult): ImageUrls;
  onShow(rung: RungResult): void;
}

function Window({ url, name, placing }: { url?: string; name: string; placing: Placing }): ReactElement | null {
  const { x, y, zoom } = placing;
  const style = { transform: `translate(${x}px, ${y}px) scale(${zoom})` };
  return url ? (
    <span className="dg-window" style={WINDOW}>
      <img src={url} alt={name} loading="lazy" style={{ ...style, imageRendering: zoom > 1 ? 'pixelated' : 'auto' }} />
    </span>
  ) : null;
}

/** Before and after, close up on one change. It opens the rung. */
export function Pair({
  rung,
  change,
  caption,
  urlsOf,
  onShow,
}: Example & Showing & { caption?: string }): ReactElement {
  const [{ reference, candidate }, { before, after }] = [urlsOf(rung), closeUpOf(rung, change)];
  return (
    <button type="button" className="dg-pair" aria-label={`Show ${rung.id}`} onClick={() => onShow(rung)}>
      <span style={{ '--dg-page': rung.capture?.background } as CSSProperties}>
        <Window url={reference} name="Before" placing={before} />
        <Window url={candidate} name="After" placing={after} />
      </span>
      {(caption ?? !candidate) && <bdi>{caption ?? 'Show'}</bdi>}
    </button>
  );
}
