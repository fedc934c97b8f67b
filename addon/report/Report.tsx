import React, { useMemo, useState, type ReactElement } from 'react';
import type { RungResult, Verdict } from '../../src/model/verdict';
import { inventoryLines, overallWord } from '../../src/report/overview';
import { comparedNothing, NOTHING_COMPARED, summarise, worstFirst } from '../../src/report/tally';
import { ResultBody } from '../viewer/ResultBody';
import { needsReview, Review } from '../viewer/Review';
import { Section } from '../viewer/Section';
import type { ControlProps } from '../viewer/Viewer';
import { imageUrls } from '../viewer/images';
import { formatTime, headlineOf, sentence } from '../viewer/wording';

/** Rows are added this many at a time, which keeps thousands of rungs quick. */
const PAGE = 200;

const FILTERS: Record<string, (rung: RungResult) => boolean> = {
  All: () => true,
  Failing: ({ pass }) => pass === false,
  Skipped: ({ pass }) => pass === null,
  Passed: ({ pass }) => pass === true,
  Findings: ({ findings }) => findings.length > 0,
};

const Control = ({ pressed, label, ...rest }: ControlProps): ReactElement => (
  <button type="button" className="dg-control" aria-pressed={pressed} aria-label={label} {...rest} />
);

function Status({ rung }: { rung: RungResult }): ReactElement {
  const { tone, label } = headlineOf(rung);
  return (
    <strong className={`dg-${tone === 'neutral' ? 'muted' : tone}`}>
      {label}
      {rung.stale && ', stale'}
    </strong>
  );
}

function RungView({ rung }: { rung: RungResult }): ReactElement {
  return (
    <>
      <header>
        <h2>{rung.id}</h2>
        <Status rung={rung} />
        <span>{headlineOf(rung).title}</span>
      </header>
      <ResultBody rung={rung} urls={imageUrls(rung, './')} Control={Control}>
        {rung.blockedBy && (
          <Section title="Blocked by">
            <p>{rung.blockedBy.join(', ')}</p>
          </Section>
        )}
      </ResultBody>
    </>
  );
}

export function Report({ verdict }: { verdict: Verdict }): ReactElement {
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState('All');
  const [limit, setLimit] = useState(PAGE);
  const [chosenId, setChosenId] = useState<string>();
  const [reviewing, setReviewing] = useState(verdict.causes.length > 0);
  // Once opened, the review stays mounted, so that its ticks outlast a look at a rung.
  const [wasReviewing, setWasReviewing] = useState(false);
  if (reviewing && !wasReviewing) setWasReviewing(true);
  const show = (id: string): void => {
    setChosenId(id);
    setReviewing(false);
  };
  const searchable = useMemo(
    () =>
      worstFirst(verdict.rungs.toSorted((a, b) => Number(!!a.explained) - Number(!!b.explained))).map((rung) => ({
        rung,
        text: [rung.id, rung.reason, ...[...rung.notes, ...rung.findings].map(({ text }) => text)]
          .join(' ')
          .toLowerCase(),
      })),
    [verdict],
  );
  const found = searchable.filter(({ text }) => text.includes(search.trim().toLowerCase())).map(({ rung }) => rung);
  const listed = found.filter((rung) => FILTERS[filter]?.(rung));
  const chosen = listed.find(({ id }) => id === chosenId) ?? listed[0];

  return (
    <div className="dg-root dg-report">
      <header>
        <h1>
          Design Gate:{' '}
          <span
            className={
              verdict.overall !== 'pass' ? 'dg-negative' : comparedNothing(verdict) ? 'dg-warning' : 'dg-positive'
            }
          >
            {overallWord(verdict)}
          </span>
        </h1>
        <span>{summarise(verdict.rungs)}</span>
        <span className="dg-muted">
          {[formatTime(verdict.generatedAt), verdict.head?.slice(0, 8)].filter(Boolean).join(' · ')}
        </span>
        {needsReview(verdict) && (
          <Control pressed={reviewing} onClick={() => setReviewing(!reviewing)}>
            Review and sign off
          </Control>
        )}
        {inventoryLines(verdict, verdict.rungs).map((line) => (
          <p key={line} className="dg-alert dg-muted">
            {line}
          </p>
        ))}
        {comparedNothing(verdict) && <p className="dg-alert dg-warning">{NOTHING_COMPARED}</p>}
        {verdict.errors.map(({ text }) => (
          <p key={text} className="dg-alert dg-negative">
            {sentence(text)}
          </p>
        ))}
      </header>
      <div className="dg-columns">
        <nav aria-label="Rungs">
          <input
            type="search"
            aria-label="Search"
            placeholder="Search ids, reasons and notes"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
          <div className="dg-filters" role="group" aria-label="Filter">
            {Object.entries(FILTERS).map(([name, test]) => (
              <Control key={name} pressed={filter === name} onClick={() => setFilter(name)}>
                {name} {found.filter(test).length}
              </Control>
            ))}
          </div>
          <ul>
            {listed.slice(0, limit).map((rung) => (
              <li key={rung.id}>
                <button
                  type="button"
                  className="dg-row"
                  aria-current={rung === chosen && !reviewing}
                  onClick={() => show(rung.id)}
                >
                  <span>{rung.id}</span> <Status rung={rung} />
                </button>
              </li>
            ))}
            {listed.length > limit && (
              <li>
                <button type="button" className="dg-row dg-muted" onClick={() => setLimit(limit + PAGE)}>
                  Show more ({listed.length - limit} left)
                </button>
              </li>
            )}
          </ul>
        </nav>
        <main>
          {needsReview(verdict) && (
            <div className="dg-reviewing" hidden={!reviewing}>
              {(reviewing || wasReviewing) && (
                <Review
                  verdict={verdict}
                  urlsOf={(rung) => imageUrls(rung, './')}
                  Control={Control}
                  onShow={({ id }) => {
                    setSearch('');
                    setFilter('All');
                    show(id);
                  }}
                />
              )}
            </div>
          )}
          {reviewing ? null : chosen ? (
            <RungView key={chosen.id} rung={chosen} />
          ) : (
            <p className="dg-gone">No rung fits the search and the filter.</p>
          )}
        </main>
      </div>
    </div>
  );
}
