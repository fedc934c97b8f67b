import React, { type ReactElement } from 'react';
import type { RungResult } from '../../src/model/verdict';
import { titleOf } from '../../src/report/names';

export const RungLink = ({ rung, onShow }: { rung: RungResult; onShow(rung: RungResult): void }): ReactElement => (
  <button type="button" className="dg-link" title={rung.id} onClick={() => onShow(rung)}>
    <bdi>{titleOf(rung)}</bdi>
  </button>
);
