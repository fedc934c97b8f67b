import React, { type ReactElement } from 'react';
import { groupBy } from '../../src/model/group';
import type { RungResult } from '../../src/model/verdict';
import { count } from '../../src/wording/words';
import type { PlannedSignOff } from './plan-sign-off';

const WHY_LEFT = {
  stale: 'out of date, and in need of a new run',
  'no-design': 'with a baseline and no design, so there is nothing to fix later',
  'other-cause': 'with another cause, which is not ticked',
  'something-else': 'with something else, which is listed above',
};

interface OutcomeProps {
  plan: PlannedSignOff;
  onKeep(rung: RungResult, isKept: boolean): void;
  onShow(rung: RungResult): void;
}

/** What a sign-off will take, with a tick for each rung, and what it will leave, and why. */
export function Outcome({ plan: { baselines, designs, covered, left }, onKeep, onShow }: OutcomeProps): ReactElement {
  const signed = new Set([...baselines, ...designs]);
  const ofBase = baselines.filter(({ against }) => against).length;
  const stored = baselines.length - ofBase;
  return (
    <>
      {stored > 0 && <p>{count(stored, 'capture becomes a baseline', 'captures become baselines')}.</p>}
      {ofBase > 0 && <p>{count(ofBase, 'change from the base is', 'changes from the base are')} accepted.</p>}
      {designs.length > 0 && (
        <p>
          In {count(designs.length, 'rung')}, the ticked differences become known. The design stays the reference, and
          anything else still fails.
        </p>
      )}
      {covered.length > 0 && (
        <ul className="dg-ids" aria-label="To be signed off">
          {covered.map((rung) => (
            <li key={rung.id}>
              <label>
                <input
                  type="checkbox"
                  checked={signed.has(rung)}
                  onChange={({ target }) => onKeep(rung, target.checked)}
                />
                <bdi>{rung.id}</bdi>
                {rung.blockedBy && <span className="dg-muted">(blocked)</span>}
              </label>
            </li>
          ))}
        </ul>
      )}
      {[...groupBy(left, ({ why }) => [why]).values()].map((group) => (
        <div key={group[0].why}>
          <p className="dg-warning">
            Left: {count(group.length, 'rung')} {WHY_LEFT[group[0].why]}.
          </p>
          <ul className="dg-ids" aria-label={`Left, ${WHY_LEFT[group[0].why]}`}>
            {group.map(({ rung }) => (
              <li key={rung.id}>
                <button type="button" className="dg-link" onClick={() => onShow(rung)}>
                  {rung.id}
                </button>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </>
  );
}
