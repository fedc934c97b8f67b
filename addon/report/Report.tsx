import React, { useMemo, useRef, useState, type ReactElement } from 'react';
import type { RungResult, Verdict } from '../../src/model/verdict';
import { inventoryLines, overallWord } from '../../src/report/overview';
import { titleAmong, titleOf } from '../../src/report/names';
import { parityIn } from '../../src/report/parity';
import { comparedNothing, NOTHING_COMPARED, summarise, worstFirst } from '../../src/report/tally';
import { needsReview, Review } from '../review/Review';
import { ResultBody } from '../viewer/ResultBody';
import { Matrix, setOf } from '../viewer/Matrix';
import { Parity, ParityBar } from '../viewer/Parity';
import { Section } from '../viewer/Section';
import type { ViewerProps } from '../viewer/Viewer';
import { imageUrls, type Showing } from '../viewer/images';
import { useKeys } from '../viewer/use-keys';
import { VIEWS } from '../viewer/views';
import { formatTime, headlineOf, sentence } from '../viewer/wording';
import { RungList } from './RungList';
import { Control, Status } from './parts';
import { searchableText, searchFor } from './search';
import { linkTo, usePlace, type Place } from './use-place';

const FILTERS: Record<string, (rung: RungResult) => boolean> = {
  All: () => true,
  Failing: ({ pass }) => pass === false,
  Skipped: ({ pass }) => pass === null,
  Passed: ({ pass }) => pass === true,
  Known: ({ known }) => !!known,
  Findings: ({ findings }) => findings.length > 0,
};

interface RungViewProps extends Pick<ViewerProps, 'view' | 'onView'>, Showing {
  rung: RungResult;
  verdict: Verdict;
}

function RungView({ rung, verdict, view, onView, urlsOf, onShow }: RungViewProps): ReactElement {
  const set = setOf(verdict, rung);
  return (
    <>
      <header>
        <h2 dir="auto">{titleOf(rung)}</h2>
        <Status rung={rung} />
        <span>{headlineOf(rung).title}</span>
        {rung.id !== titleOf(rung) && <code className="dg-muted">{rung.id}</code>}
      </header>
      <ResultBody
        rung={rung}
        urls={urlsOf(rung)}
        Control={Control}
        view={view}
        onView={onView}
        matrix={set && <Matrix set={set} rungs={verdict.rungs} shown={rung} onShow={onShow} />}
      >
        {rung.blockedBy && (
          <Section title="Blocked by">
            <ul>
              {rung.blockedBy.map((id) => (
                <li key={id}>
                  <a href={linkTo({ rung: id, view })}>{titleAmong(verdict.rungs, id)}</a>
                </li>
              ))}
            </ul>
          </Section>
        )}
      </ResultBody>
    </>
  );
}

/** The page of the whole run that is shown, if it is not a rung. `review` is `on`, `off` or `parity`. */
function pageOf(verdict: Verdict, { rung, review }: Place): 'review' | 'parity' | undefined {
  const parity = parityIn(verdict);
  if (review === 'on' && needsReview(verdict)) return 'review';
  if (review === 'on' || review === 'parity') return parity && 'parity';
  if (review || rung) return undefined;
  // An address that names nothing opens on what there is to do.
  if (needsReview(verdict)) return verdict.causes.length ? 'review' : undefined;
  return parity?.todo ? 'parity' : undefined;
}

export function Report({ verdict }: { verdict: Verdict }): ReactElement {
  const [place, go] = usePlace();
  const { search = '', filter = 'All' } = place;
  const [parity, inventory] = [parityIn(verdict), inventoryLines(verdict, verdict.rungs)];
  const page = pageOf(verdict, place);
  const reviewing = page === 'review';
  const searchBox = useRef<HTMLInputElement>(null);
  // Once opened, the review stays mounted, so that Back finds it as it was left.
  const [wasReviewing, setWasReviewing] = useState(false);
  if (reviewing && !wasReviewing) setWasReviewing(true);
  const show = ({ id }: RungResult): void => go({ rung: id, review: undefined });
  const searchable = useMemo(
    () =>
      worstFirst(verdict.rungs.toSorted((a, b) => Number(!!a.explained) - Number(!!b.explained))).map((rung) => ({
        rung,
        text: searchableText(rung),
      })),
    [verdict],
  );
  const fits = searchFor(search);
  const found = searchable.filter(({ text }) => fits(text)).map(({ rung }) => rung);
  const listed = found.filter((rung) => FILTERS[filter]?.(rung) ?? true);
  const chosen = place.rung ? verdict.rungs.find(({ id }) => id === place.rung) : listed[0];
  /** A new search or filter shows its first rung, unless it keeps the one that is shown. */
  const narrow = (change: Place): void => {
    const { search: words, filter: name } = { search, filter, ...change };
    const stays = chosen && searchFor(words)(searchableText(chosen)) && FILTERS[name]?.(chosen);
    go(stays || page ? change : { ...change, rung: undefined, review: pageOf(verdict, {}) && 'off' });
  };
  const step = (by: number): void => {
    const at = chosen ? listed.indexOf(chosen) : -1;
    const next = at < 0 ? listed[0] : listed[page ? at : at + by];
    if (next) show(next);
  };
  const toggleReview = (): void => go({ review: reviewing ? 'off' : 'on' });
  const showing: Showing = {
    urlsOf: (rung) => imageUrls(rung, './'),
    onShow: ({ id }) => go({ rung: id, review: undefined, search: undefined, filter: undefined }),
  };
  useKeys({ j: () => step(1), k: () => step(-1), r: toggleReview, '/': () => searchBox.current?.focus() });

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
        {parity && (
          <span className="dg-summary-bar">
            <ParityBar standing={parity} />
          </span>
        )}
        {needsReview(verdict) && (
          <Control pressed={reviewing} keys="r" onClick={toggleReview}>
            Review and sign off
          </Control>
        )}
        {parity && (
          <Control pressed={page === 'parity'} onClick={() => go({ review: page === 'parity' ? 'off' : 'parity' })}>
            Parity
          </Control>
        )}
        {inventory.length > 0 && (
          <details className="dg-alert dg-muted">
            <summary>{inventory.map((line) => line.split(/[:.] /)[0]).join(' · ')}</summary>
            {inventory.map((line) => (
              <p key={line}>{line}</p>
            ))}
          </details>
        )}
        {verdict.shard && (
          <p className="dg-alert dg-warning">
            This is one shard. Join them all with design-gate merge for the run's verdict.
          </p>
        )}
        {comparedNothing(verdict) && <p className="dg-alert dg-warning">{NOTHING_COMPARED}</p>}
        {verdict.errors.map(({ text }) => (
          <p key={text} className="dg-alert dg-negative">
            {sentence(text)}
          </p>
        ))}
      </header>
      <div className="dg-columns">
        <nav aria-label="Results">
          <input
            ref={searchBox}
            type="search"
            aria-label="Search"
            placeholder="Search (/)"
            onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
            value={search}
            onChange={({ target }) => narrow({ search: target.value })}
          />
          <div className="dg-filters" role="group" aria-label="Filter">
            {Object.entries(FILTERS).map(([name, test]) => (
              <Control key={name} pressed={filter === name} onClick={() => narrow({ filter: name })}>
                {name} {found.filter(test).length}
              </Control>
            ))}
          </div>
          <RungList rungs={listed} chosen={page ? undefined : chosen} onShow={show} onStep={step} />
        </nav>
        <main>
          <div className="dg-reviewing" hidden={!reviewing}>
            {(reviewing || wasReviewing) && <Review verdict={verdict} Control={Control} {...showing} />}
          </div>
          {page === 'parity' && <Parity verdict={verdict} {...showing} />}
          {page ? null : chosen ? (
            <RungView
              {...showing}
              verdict={verdict}
              rung={chosen}
              view={VIEWS.find((view) => view === place.view)}
              onView={(view) => go({ view })}
            />
          ) : (
            <p className="dg-gone">
              {place.rung
                ? `This run has no result "${place.rung}". It may have been renamed or removed.`
                : 'Nothing fits the search and the filter.'}
            </p>
          )}
        </main>
      </div>
    </div>
  );
}
