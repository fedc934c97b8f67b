import { MirrorIcon } from '@storybook/icons';
import React, { useEffect, useState, type ReactElement } from 'react';
import { addons, useGlobals, useParameter, useStorybookApi, useStorybookState } from 'storybook/manager-api';
import { formatSize } from '../../src/model/geometry';
import type { RungResult } from '../../src/model/verdict';
import { OVERLAY_EVENT, type Overlay } from '../overlay-event';
import { shownRung } from '../panel/choose-rung';
import { Control } from '../panel/Themed';
import { rungsOf } from '../panel/types';
import { frameAs } from './frame-preview';
import { urlsOf, useGate } from './store';
import { borrowToolbar } from './toolbar';

function overlayOf(rung: RungResult | undefined, opacity: number, width: number | undefined): Overlay {
  const url = rung && urlsOf(rung).reference;
  if (!url || !rung.capture) return null;
  const { scale, origin, anchor = origin, layout } = rung.capture;
  return {
    url: new URL(url, location.href).href,
    scale,
    opacity,
    isBaseline: rung.reference?.kind === 'baseline',
    layout: width ? { ...layout, width, always: true } : layout,
    offset: { x: origin.x - anchor.x, y: origin.y - anchor.y },
  };
}

/** Lays the reference over the live story. */
export function OverlayTool(): ReactElement {
  const { results, rungId } = useGate();
  const { storyId } = useStorybookState();
  const [on, setOn] = useState(false);
  const [opacity, setOpacity] = useState(50);
  const [globals] = useGlobals();
  const api = useStorybookApi();
  const { width } = useParameter<{ width?: number }>('designGate') ?? {};
  const rung = shownRung(rungsOf(results, storyId), rungId, globals);
  const available = overlayOf(rung, opacity / 100, width);
  const shown = on && available ? rung : undefined;

  useEffect(() => {
    if (shown?.toolbar) borrowToolbar(api, shown);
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
      <Control
        label="Lay the design over the story"
        pressed={on && !!available}
        disabled={!available}
        onClick={() => setOn(!on)}
      >
        <MirrorIcon />
      </Control>
      {on && available && (
        <input
          type="range"
          aria-label="Opacity of the design"
          style={{ width: 80 }}
          value={opacity}
          onChange={({ target }) => setOpacity(target.valueAsNumber)}
        />
      )}
      {shown?.viewport && (
        <span role="status" style={{ fontSize: 12, whiteSpace: 'nowrap' }}>
          At {formatSize(shown.viewport)}, as captured
        </span>
      )}
    </>
  );
}
