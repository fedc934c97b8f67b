import { MirrorIcon } from '@storybook/icons';
import React, { useEffect, useState, type ReactElement } from 'react';
import { ToggleButton } from 'storybook/internal/components';
import { addons, useStorybookState } from 'storybook/manager-api';
import type { RungResult } from '../../src/model/verdict';
import { OVERLAY_EVENT, type Overlay } from '../overlay-event';
import { rungsOf, shownRung } from '../panel/types';
import { urlsOf, useGate } from './store';

function overlayOf(rung: RungResult | undefined, opacity: number): Overlay {
  const url = rung && urlsOf(rung).reference;
  if (!url || !rung.capture) return null;
  const { scale, origin, anchor = origin } = rung.capture;
  return {
    url: new URL(url, location.href).href,
    scale,
    opacity,
    offset: { x: origin.x - anchor.x, y: origin.y - anchor.y },
  };
}

/** Lays the reference over the live story. */
export function OverlayTool(): ReactElement {
  const { results, rungId } = useGate();
  const { storyId } = useStorybookState();
  const [on, setOn] = useState(false);
  const [opacity, setOpacity] = useState(50);
  const available = overlayOf(shownRung(rungsOf(results, storyId), rungId), opacity / 100);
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
