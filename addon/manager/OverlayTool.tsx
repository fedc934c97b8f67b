import { MirrorIcon } from '@storybook/icons';
import React, { useEffect, useState, type ReactElement } from 'react';
import { ToggleButton } from 'storybook/internal/components';
import { addons, useGlobals, useParameter, useStorybookState } from 'storybook/manager-api';
import type { RungResult } from '../../src/model/verdict';
import { OVERLAY_EVENT, type Overlay } from '../overlay-event';
import { fitsToolbar, shownRung } from '../panel/choose-rung';
import { rungsOf } from '../panel/types';
import { urlsOf, useGate } from './store';

function overlayOf(rung: RungResult | undefined, opacity: number, width: number | undefined): Overlay {
  const url = rung && urlsOf(rung).reference;
  if (!url || !rung.capture) return null;
  const { scale, origin, anchor = origin, layout } = rung.capture;
  return {
    url: new URL(url, location.href).href,
    scale,
    opacity,
    layout: width ? { ...layout, width, always: true } : layout,
    offset: { x: origin.x - anchor.x, y: origin.y - anchor.y },
  };
}

/** Gives the preview the rung's screen, which its layout and its media queries follow. Returns the undo. */
function frameAs({ viewport, colorScheme, capture }: RungResult): () => void {
  const sized = (side: 'width' | 'height'): string =>
    viewport ? `min-${side}: ${viewport[side]}px !important; max-${side}: ${viewport[side]}px !important;` : '';
  const style = document.createElement('style');
  style.textContent = `#storybook-preview-iframe { ${sized('width')} ${capture?.crop === 'page' ? sized('height') : ''} color-scheme: ${colorScheme === 'dark' ? 'dark' : 'light'} }`;
  document.head.append(style);
  return () => style.remove();
}

/** Lays the reference over the live story. */
export function OverlayTool(): ReactElement {
  const { results, rungId } = useGate();
  const { storyId } = useStorybookState();
  const [on, setOn] = useState(false);
  const [opacity, setOpacity] = useState(50);
  const [globals, updateGlobals] = useGlobals();
  const { width } = useParameter<{ width?: number }>('designGate') ?? {};
  const rung = shownRung(rungsOf(results, storyId), rungId, globals);
  const available = overlayOf(rung, opacity / 100, width);
  const shown = on && available ? rung : undefined;

  useEffect(() => {
    if (shown?.toolbar && !fitsToolbar(shown, globals)) updateGlobals(shown.toolbar);
    return shown && frameAs(shown);
  }, [shown?.id, JSON.stringify(shown?.viewport)]);

  const message = JSON.stringify(on ? available : null);

  useEffect(() => {
    const channel = addons.getChannel();
    const show = (): void => channel.emit(OVERLAY_EVENT, JSON.parse(message));
    if (message === 'null') return undefined;
    show();
    channel.on('storyRendered', show);
    return () => {
      channel.off('storyRendered', show);
      channel.emit(OVERLAY_EVENT, null);
    };
  }, [message]);

  return (
    <>
      <ToggleButton
        variant="ghost"
        padding="small"
        ariaLabel="Lay the design over the story"
        pressed={on && !!available}
        disabled={!available}
        onClick={() => setOn(!on)}
      >
        <MirrorIcon />
      </ToggleButton>
      {on && available && (
        <input
          type="range"
          aria-label="Opacity of the design"
          style={{ width: 80 }}
          value={opacity}
          onChange={({ target }) => setOpacity(target.valueAsNumber)}
        />
      )}
    </>
  );
}
