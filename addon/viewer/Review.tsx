import React, { useState, type ComponentType, type ReactElement } from 'react';
import { isDifference } from '../../src/model/codes';
import { imagesDigest, rungsOfCauses, type SignOffLine } from '../../src/model/selection';
import type { RungResult, Verdict } from '../../src/model/verdict';
import { overviewOf } from '../../src/report/overview';
import { formatSignOff } from '../../src/wording/sign-off-line';
import { count } from '../../src/wording/words';
import { Section } from './Section';
import { UserText } from './UserText';
import type { ControlProps, ViewerProps } from './Viewer';
import type { ImageUrls } from './images';
import { headlineOf } from './wording';

/** Rows are added this many at a time. */
const PAGE = 50;

interface ReviewProps extends Pick<ViewerProps, 'Control'> {
  verdict: Verdict;
  urlsOf(rung: RungResult): ImageUrls;
  onShow(rung: RungResult): void;
  /** Accepts at once. Without it, the reviewer gets the line to post or to run. */
  onAccept?(line: SignOffLine): void;
}

/** The ids that a list of patterns names, where `*` stands for anything. */
function matcher(patterns: string): (id: string) => boolean {
  const sources = patterns
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((pattern) => pattern.replace(/[^\w*-]/g, '\\$&').replaceAll('*', '.*'));
  const all = new RegExp(`^(${sources.join('|')})(--.*)?$`);
  return (id) => sources.length > 0 && all.test(id);
}

const canBeAccepted = ({ renderValid, code, stale }: RungResult): boolean =>
  renderValid && !stale && (isDifference(code) || code === 'no-reference' || code === 'reference-mismatch');

function Picture({ urls }: { urls: ImageUrls }): ReactElement {
  return (
    <span className="dg-thumbnails">
      {urls.reference && <img src={urls.reference} alt="Before" loading="lazy" />}
      {urls.candidate && <img src={urls.candidate} alt="After" loading="lazy" />}
    </span>
  );
}

function Line({ text, Control }: { text: string; Control: ComponentType<ControlProps> }): ReactElement {
  return (
    <>
      <label>
        Post this as a comment on the pull request, or run it in a terminal
        <textarea readOnly rows={3} value={text} onFocus={({ target }) => target.select()} />
      </label>
      {navigator.clipboard && <Control onClick={() => void navigator.clipboard.writeText(text)}>Copy</Control>}
    </>
  );
}

/** A run's causes and the rungs that they do not explain, to tick and sign off. */
export function Review({ verdict, urlsOf, onShow, onAccept, Control }: ReviewProps): ReactElement {
  const [ticked, setTicked] = useState<string[]>([]);
  const [{ also, except, reason }, setFields] = useState({ also: '', except: '', reason: '' });
  const [limit, setLimit] = useState(PAGE);
  const { rungs } = verdict;
  const { headline, causes, unexplained } = overviewOf(verdict, rungs);
  const others = [...unexplained, ...rungs.filter(({ code, pass }) => code === 'no-reference' && pass === null)];

  const causeIds = causes.map(({ id }) => id).filter((id) => ticked.includes(`cause ${id}`));
  const [isAlso, isExcepted] = [matcher(also), matcher(except)];
  const byCause = rungsOfCauses(rungs, causeIds).taken;
  const byId = rungs.filter(
    (rung) =>
      canBeAccepted(rung) &&
      (ticked.includes(`rung ${rung.id}`) || (isAlso(rung.id) && rung.reference?.kind !== 'export')),
  );
  const chosen = [...new Set([...byCause, ...byId])].filter(({ id }) => !isExcepted(id));
  // A cause stands for all that it explains, so with an exception the rungs are named one by one.
  const isWhole = byCause.every(({ id }) => !isExcepted(id));
  const line = {
    causes: isWhole ? causeIds : [],
    ids: chosen.filter((rung) => !isWhole || !byCause.includes(rung)).map(({ id }) => id),
    seen: imagesDigest(chosen),
    run: verdict.ciRun?.id,
    reason,
  };

  const row = (
    key: string,
    title: string,
    detail: string,
    shown: RungResult | undefined,
    disabled = false,
  ): ReactElement => (
    <li key={key}>
      <label>
        <input
          type="checkbox"
          disabled={disabled}
          checked={ticked.includes(key)}
          onChange={({ target }) =>
            setTicked(target.checked ? [...ticked, key] : ticked.filter((other) => other !== key))
          }
        />
        <span>
          <strong>
            <UserText text={title} />
          </strong>
          <span className="dg-muted">
            <UserText text={detail} />
          </span>
        </span>
      </label>
      {shown && (
        <button type="button" className="dg-link" aria-label={`Show ${shown.id}`} onClick={() => onShow(shown)}>
          {shown.images.candidate ? <Picture urls={urlsOf(shown)} /> : 'Show'}
        </button>
      )}
    </li>
  );
  const field = (name: 'also' | 'except' | 'reason', label: string, value: string): ReactElement => (
    <label>
      {label}
      <input
        maxLength={2000}
        value={value}
        onChange={({ target }) => setFields({ also, except, reason, [name]: target.value })}
      />
    </label>
  );

  return (
    <div className="dg-review">
      {headline && (
        <Section title={headline}>
          <ul>
            {causes.map(({ id, text, rungs: ids, example }) =>
              row(
                `cause ${id}`,
                text,
                `in ${count(ids.length, 'rung')}`,
                rungs.find((rung) => rung.id === example),
              ),
            )}
          </ul>
        </Section>
      )}
      {others.length > 0 && (
        <Section title={headline ? 'Something else' : 'To review'}>
          <ul>
            {others
              .slice(0, limit)
              .map((rung) =>
                row(
                  `rung ${rung.id}`,
                  rung.id,
                  rung.notes[0]?.text ?? headlineOf(rung).title,
                  rung,
                  !canBeAccepted(rung),
                ),
              )}
          </ul>
          {others.length > limit && <Control onClick={() => setLimit(limit + PAGE)}>Show more</Control>}
        </Section>
      )}
      <Section title={`Sign off ${count(chosen.length, 'rung')}`}>
        <div className="dg-fields">
          {field('also', 'Also these ids, with * for anything', also)}
          {field('except', 'Except these', except)}
          {field('reason', 'Reason', reason)}
        </div>
        {onAccept ? (
          <Control disabled={!chosen.length || !reason.trim()} onClick={() => onAccept(line)}>
            Accept these
          </Control>
        ) : (
          chosen.length > 0 && !!reason.trim() && <Line text={formatSignOff(line)} Control={Control} />
        )}
      </Section>
    </div>
  );
}

export const needsReview = ({ rungs }: Verdict): boolean =>
  rungs.some(({ pass, code }) => pass === false || code === 'no-reference');
