import React, { type ReactElement } from 'react';
import type { RungResult, Standing, Verdict } from '../../src/model/verdict';
import {
  byComponent,
  countsOf,
  describeDrift,
  describeStanding,
  parityIn,
  STANDINGS,
  totalOf,
  wayIn,
} from '../../src/report/parity';
import { standingOf } from '../../src/verdict/parity';
import type { Showing } from './images';
import { Matrix } from './Matrix';
import { RungLink } from './RungLink';
import { Section } from './Section';
import { ToUpdate } from './ToUpdate';
import { UserText } from './UserText';
import { RESULT } from './wording';

/** Each is told from its neighbours by lightness too, on a light and on a dark page. */
const COLOURS: Record<keyof Standing, string> = {
  match: '#2f9e44',
  partial: '#a9d8b0',
  agreed: '#74b3f5',
  todo: '#f2b632',
  fail: '#d6332f',
  unchecked: '#5c6470',
  noDesign: '#9aa3af55',
};

/** It has its own styles, as the test widget has no style sheet of ours. */
export const ParityBar = ({ standing }: { standing: Standing }): ReactElement => (
  <span
    role="img"
    aria-label={describeStanding(standing)}
    title={describeStanding(standing)}
    style={{ display: 'flex', gap: 1, height: 10, borderRadius: 3, overflow: 'hidden' }}
  >
    {STANDINGS.filter(({ key }) => standing[key]).map(({ key }) => (
      <span key={key} style={{ flex: standing[key], minWidth: 2, background: COLOURS[key] }} />
    ))}
  </span>
);

const ORDER = STANDINGS.map(({ key }) => key);

/** How a run's rungs stand to their designs: in all, by component, and what to fix first. */
export function Parity({ verdict, urlsOf, onShow }: { verdict: Verdict } & Showing): ReactElement | null {
  const parity = parityIn(verdict);
  if (!parity) return null;
  const start = wayIn(verdict);
  const show = (id: string | undefined): void => verdict.rungs.filter((rung) => rung.id === id).forEach(onShow);
  const worst = (rungs: RungResult[]): RungResult | undefined =>
    rungs
      .filter(({ hasDesign }) => hasDesign)
      .sort((a, b) => ORDER.indexOf(standingOf(b)) - ORDER.indexOf(standingOf(a)))[0];
  return (
    <div className="dg-review dg-parity">
      <Section title={`Parity: ${parity.match} of ${totalOf(parity) - parity.noDesign} designs are matched`}>
        <ParityBar standing={parity} />
        <p className="dg-legend">
          {countsOf(parity).map(({ key, text }) => (
            <span key={key}>
              <i style={{ background: COLOURS[key] }} /> {text}
            </span>
          ))}
        </p>
        <p className="dg-muted">
          Only a result with a design can fail here. One that does is not also counted as drift.
        </p>
        {start && <p className="dg-muted">{start}</p>}
      </Section>
      {parity.drift.length > 0 && (
        <Section title="Drift to fix">
          <ol>
            {parity.drift.map((drift) => (
              <li key={drift.text}>
                <details>
                  <summary>
                    <UserText text={drift.text} />: {describeDrift(drift, RESULT)}
                  </summary>
                  <ul className="dg-ids">
                    {verdict.rungs
                      .filter(({ id }) => drift.rungs.includes(id))
                      .map((rung) => (
                        <li key={rung.id}>
                          <RungLink rung={rung} onShow={onShow} />
                        </li>
                      ))}
                  </ul>
                </details>
              </li>
            ))}
          </ol>
        </Section>
      )}
      <ToUpdate rungs={verdict.rungs} />
      {verdict.coverage && (
        <Section title="Every variant">
          {verdict.coverage.map((set) => (
            <Matrix key={set.story} set={set} rungs={verdict.rungs} urlsOf={urlsOf} onShow={onShow} />
          ))}
        </Section>
      )}
      <Section title="By component">
        <div className="dg-components">
          {byComponent(verdict.rungs).map(({ name, standing, rungs }) => (
            <React.Fragment key={name}>
              <button type="button" className="dg-link" onClick={() => show(worst(rungs)?.id)}>
                <bdi>{name}</bdi>
              </button>
              <ParityBar standing={standing} />
              <span className="dg-muted">
                {standing.match} of {totalOf(standing) - standing.noDesign}
              </span>
            </React.Fragment>
          ))}
        </div>
      </Section>
    </div>
  );
}
