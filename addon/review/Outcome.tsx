import React, { type ReactElement } from 'react';
import { groupBy } from '../../src/model/group';
import type { RungResult } from '../../src/model/verdict';
import { titleOf } from '../../src/report/names';
import { count } from '../../src/wording/words';
import { RungLink } from '../viewer/RungLink';
import { RESULT } from '../viewer/wording';
import type { Entry, PlannedSignOff } from './plan-sign-off';

const WHY_LEFT = {
  stale: 'out of date, and in need of a new run',
  'no-design': 'with a baseline and no design, so there is nothing to fix later',
  exception: 'with more than the ticked causes. A cause is recorded for all designs or for none, and one is taken out',
  'other-cause': 'with another cause, which is not ticked',
  'something-else': 'with something else, which is listed above',
};

interface OutcomeProps {
  plan: PlannedSignOff;
  onKeep(rung: RungResult, isKept: boolean): void;
  onShow(rung: RungResult): void;
}

/** What a sign-off will take, with a tick for each rung, and what it will leave, and why. */
export function Outcome({ plan: { entries, left, line }, onKeep, onShow }: OutcomeProps): ReactElement {
  const having = (test: (entry: Entry) => boolean): number => entries.filter(test).length;
  const stored = having(({ outcome, rung }) => outcome === 'baseline' && !rung.against);
  const ofBase = having(({ outcome, rung }) => outcome === 'baseline' && !!rung.against);
  const designs = having(({ outcome }) => outcome === 'known' || outcome === 'partly');
  const partly = having(({ outcome }) => outcome === 'partly');
  return (
    <>
      {stored > 0 && <p>{count(stored, 'capture becomes a baseline', 'captures become baselines')}.</p>}
      {ofBase > 0 && <p>{count(ofBase, 'change from the base is', 'changes from the base are')} accepted.</p>}
      {designs > 0 && (
        <p>
          In {count(designs, RESULT)}, the ticked differences become known. The design stays the reference, and anything
          else still fails{partly > 0 && `, as ${partly} of them will`}.
        </p>
      )}
      {[...line.intended, ...line.todo].some((id) => entries.some(({ rung }) => rung.causes?.includes(id))) && (
        <p>A cause also holds for stories that are written later.</p>
      )}
      {entries.length > 0 && (
        <ul className="dg-ids" aria-label="To be signed off">
          {entries.map(({ rung, outcome }) => (
            <li key={rung.id}>
              <label title={rung.id}>
                <input
                  type="checkbox"
                  checked={outcome !== 'taken-out'}
                  onChange={({ target }) => onKeep(rung, target.checked)}
                />
                <span>
                  <bdi>{titleOf(rung)}</bdi>
                  {outcome === 'partly' && <span className="dg-warning"> (still fails)</span>}
                  {rung.blockedBy && <span className="dg-muted"> (blocked)</span>}
                </span>
              </label>
            </li>
          ))}
        </ul>
      )}
      {[...groupBy(left, ({ why }) => [why]).values()].map((group) => (
        <div key={group[0].why}>
          <p className="dg-warning">
            Left: {count(group.length, RESULT)} {WHY_LEFT[group[0].why]}.
          </p>
          <ul className="dg-ids" aria-label={`Left, ${WHY_LEFT[group[0].why]}`}>
            {group.map(({ rung }) => (
              <li key={rung.id}>
                <RungLink rung={rung} onShow={onShow} />
              </li>
            ))}
          </ul>
        </div>
      ))}
    </>
  );
}
