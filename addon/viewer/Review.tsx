import React, { useState, type ComponentType, type ReactElement } from 'react';
import { isDifference } from '../../src/model/codes';
import { designsOfCauses, type SignOffLine } from '../../src/model/selection';
import type { RungResult, Verdict } from '../../src/model/verdict';
import { overviewOf } from '../../src/report/overview';
import { parityIn } from '../../src/report/parity';
import { formatSignOff } from '../../src/wording/sign-off-line';
import { count, listSome } from '../../src/wording/words';
import { Parity } from './Parity';
import { Section } from './Section';
import { UserText } from './UserText';
import type { ControlProps, ViewerProps } from './Viewer';
import type { ImageUrls } from './images';
import { planSignOff } from './plan-sign-off';
import { headlineOf } from './wording';

/** Rows are added this many at a time. */
const PAGE = 50;

interface ReviewProps extends Pick<ViewerProps, 'Control'> {
  verdict: Verdict;
  urlsOf(rung: RungResult): ImageUrls;
  onShow(rung: RungResult): void;
  /** Signs off at once. Without it, the reviewer gets the line to post or to run. */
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

const canBeSigned = ({ renderValid, code, stale }: RungResult): boolean =>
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

const CHOICES = { intended: 'Intended', todo: 'Fix later' } as const;
type Choice = keyof typeof CHOICES;

/** A run's causes and the rungs that they do not explain, to tick and sign off. */
export function Review({ verdict, urlsOf, onShow, onAccept, Control }: ReviewProps): ReactElement {
  const [ticked, setTicked] = useState<string[]>([]);
  const [choices, setChoices] = useState<Record<string, Choice>>({});
  const [{ also, except, reason }, setFields] = useState({ also: '', except: '', reason: '' });
  const [limit, setLimit] = useState(PAGE);
  const { rungs } = verdict;
  const { headline, causes, unexplained } = overviewOf(verdict, rungs);
  const others = [...unexplained, ...rungs.filter(({ code, pass }) => code === 'no-reference' && pass === null)];

  const isAlso = matcher(also);
  const { line, baselines, designs, left } = planSignOff(rungs, {
    causes: causes.map(({ id }) => id).filter((id) => ticked.includes(`cause ${id}`)),
    rungs: rungs.filter((rung) => canBeSigned(rung) && (ticked.includes(`rung ${rung.id}`) || isAlso(rung.id))),
    isExcepted: matcher(except),
    isTodo: (kind, id) => choices[`${kind} ${id}`] === 'todo',
  });
  const signed = { ...line, run: verdict.ciRun?.id, reason };
  const total = baselines.length + designs.length;

  const row = (
    key: string,
    title: string,
    detail: string,
    shown: RungResult | undefined,
    { disabled = false, hasDesign = false },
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
      {hasDesign && ticked.includes(key) && (
        <span className="dg-choice" role="group" aria-label="This difference from the design is">
          {(['intended', 'todo'] as const).map((choice) => (
            <Control
              key={choice}
              pressed={(choices[key] ?? 'intended') === choice}
              onClick={() => setChoices({ ...choices, [key]: choice })}
            >
              {CHOICES[choice]}
            </Control>
          ))}
        </span>
      )}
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

  const parity = <Parity verdict={verdict} onShow={onShow} />;
  if (!needsReview(verdict)) return <div className="dg-review">{parity}</div>;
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
                { hasDesign: designsOfCauses(rungs, [id]).length > 0 },
              ),
            )}
          </ul>
        </Section>
      )}
      {others.length > 0 && (
        <Section title={headline ? 'Something else' : 'To review'}>
          <ul>
            {others.slice(0, limit).map((rung) =>
              row(`rung ${rung.id}`, rung.id, rung.notes[0]?.text ?? headlineOf(rung).title, rung, {
                disabled: !canBeSigned(rung),
                hasDesign: rung.reference?.kind === 'export',
              }),
            )}
          </ul>
          {others.length > limit && <Control onClick={() => setLimit(limit + PAGE)}>Show more</Control>}
        </Section>
      )}
      <Section title={`Sign off ${count(total, 'rung')}`}>
        <ul className="dg-outcome">
          {baselines.length > 0 && (
            <li>{count(baselines.length, 'capture becomes a baseline', 'captures become baselines')}.</li>
          )}
          {designs.length > 0 && (
            <li>
              In {count(designs.length, 'rung')}, the ticked differences become known. The design stays the reference,
              and anything else still fails.
            </li>
          )}
          {left.length > 0 && (
            <li className="dg-warning">
              Still failing, as something else differs too:{' '}
              <UserText
                text={listSome(
                  left.map(({ id }) => id),
                  8,
                )}
              />
            </li>
          )}
        </ul>
        <div className="dg-fields">
          {field('also', 'Also these ids, with * for anything', also)}
          {field('except', 'Except these', except)}
          {field('reason', 'Reason', reason)}
        </div>
        {onAccept ? (
          <Control disabled={!total || !reason.trim()} onClick={() => onAccept(signed)}>
            {designs.length ? 'Sign these off' : 'Accept these'}
          </Control>
        ) : (
          total > 0 &&
          !!reason.trim() && <Line text={formatSignOff(signed, verdict.packageManager)} Control={Control} />
        )}
      </Section>
      {parity}
    </div>
  );
}

export const needsReview = ({ rungs }: Verdict): boolean =>
  rungs.some(({ pass, code }) => pass === false || code === 'no-reference');

/** Whether the review has anything to show. */
export const hasReview = (verdict: Verdict): boolean => needsReview(verdict) || !!parityIn(verdict);
