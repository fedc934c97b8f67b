import React, { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { RungResult } from '../../src/model/verdict';
import { titleOf } from '../../src/report/names';
import { imageUrls } from '../viewer/images';
import { Status } from './parts';

/** Rows are added this many at a time, which keeps thousands of rungs quick. */
const PAGE = 200;

interface RungListProps {
  rungs: RungResult[];
  chosen?: RungResult;
  onShow(rung: RungResult): void;
  onStep(step: number): void;
}

/** The list is one stop for Tab. The arrow keys move within it. */
export function RungList({ rungs, chosen, onShow, onStep }: RungListProps): ReactElement {
  const [asked, setAsked] = useState(PAGE);
  const limit = Math.max(asked, (Math.floor((chosen ? rungs.indexOf(chosen) : 0) / PAGE) + 1) * PAGE);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>('[aria-current=true]');
    if (list.current?.contains(document.activeElement)) row?.focus();
    row?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    onStep(step);
  };

  return (
    <ul ref={list} onKeyDown={onKeyDown}>
      {rungs.slice(0, limit).map((rung) => {
        const { candidate } = imageUrls(rung, './');
        return (
          <li key={rung.id}>
            <button
              type="button"
              className="dg-row"
              title={rung.id}
              aria-current={rung === chosen}
              tabIndex={rung === (chosen && rungs.includes(chosen) ? chosen : rungs[0]) ? 0 : -1}
              onClick={() => onShow(rung)}
            >
              {candidate && <img src={candidate} alt="" loading="lazy" />}
              <span dir="auto">{titleOf(rung)}</span> <Status rung={rung} />
            </button>
          </li>
        );
      })}
      {rungs.length > limit && (
        <li>
          <button type="button" className="dg-row dg-muted" tabIndex={-1} onClick={() => setAsked(limit + PAGE)}>
            Show more ({rungs.length - limit} left)
          </button>
        </li>
      )}
    </ul>
  );
}
