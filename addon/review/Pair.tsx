import React, { type CSSProperties, type ReactElement } from 'react';
import { titleOf } from '../../src/report/names';
import type { Showing } from '../viewer/images';
import { closeUpOf, WINDOW, type Placing } from './close-up';
import type { Example } from './examples';

function Window({ url, name, placing }: { url?: string; name: string; placing: Placing }): ReactElement | null {
  const { x, y, zoom } = placing;
  // The element itself stays in the window. A browser never loads a lazy image that is moved out of sight.
  const style: CSSProperties = {
    width: WINDOW.width / zoom,
    height: WINDOW.height / zoom,
    objectPosition: `${x / zoom}px ${y / zoom}px`,
    transform: `scale(${zoom})`,
    imageRendering: zoom > 1 ? 'pixelated' : 'auto',
  };
  return url ? (
    <span className="dg-window" style={WINDOW}>
      <img src={url} alt={name} loading="lazy" style={style} />
    </span>
  ) : null;
}

/** Before and after, close up on one change. It opens the rung. */
export function Pair({ rung, change, urlsOf, onShow }: Example & Showing): ReactElement {
  const [{ reference, candidate }, { before, after }] = [urlsOf(rung), closeUpOf(rung, change)];
  return (
    <button
      type="button"
      className="dg-pair"
      title={rung.id}
      aria-label={`Show ${titleOf(rung)}`}
      style={{ '--dg-page': rung.capture?.background } as CSSProperties}
      onClick={() => onShow(rung)}
    >
      <Window url={reference} name="Before" placing={before} />
      <Window url={candidate} name="After" placing={after} />
      {!candidate && 'Show'}
    </button>
  );
}
