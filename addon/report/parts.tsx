import React, { type ReactElement } from 'react';
import type { RungResult } from '../../src/model/verdict';
import type { ControlProps } from '../viewer/Viewer';
import { headlineOf } from '../viewer/wording';

export const Control = ({ pressed, label, keys, ...rest }: ControlProps): ReactElement => (
  <button
    type="button"
    className="dg-control"
    aria-pressed={pressed}
    aria-label={label}
    aria-keyshortcuts={keys}
    {...rest}
  />
);

export function Status({ rung }: { rung: RungResult }): ReactElement {
  const { tone, label } = headlineOf(rung);
  return <strong className={`dg-${tone === 'neutral' ? 'muted' : tone}`}>{label}</strong>;
}
