import React, { useMemo, useState, type ReactElement, type ReactNode } from 'react';
import { isDifference } from '../../src/model/codes';
import { designsOfCauses, imagesDigest, type SignOffLine } from '../../src/model/selection';
import type { RungResult, Verdict } from '../../src/model/verdict';
import { overviewOf } from '../../src/report/overview';
import { formatSignOff } from '../../src/wording/sign-off-line';
import { count } from '../../src/wording/words';
import type { Showing } from '../viewer/images';
import { Section } from '../viewer/Section';
import type { ViewerProps } from '../viewer/Viewer';
import { RESULT } from '../viewer/wording';
import { Outcome } from './Outcome';
import { planSignOff, signedIn, type PlannedSignOff } from './plan-sign-off';
import { CauseRow, RungRow, type TickProps } from './Rows';
import { EMPTY, toggled, useDraft } from './use-draft';

/** Rows are added this many at a time. */
const PAGE = 50;

interface ReviewProps extends Showing, Pick<ViewerProps, 'Control'> {
  verdict: Verdict;
  /** Signs off at once, and resolves to whether it did. Without it, the reviewer gets the line to post or to run. */
  onAccept?(line: SignOffLine): Promise<boolean>;
  busy?: boolean;
  /** Shown after the sign-off. */
  children?: ReactNode;
}

const canBeSigned = ({ renderValid, code, stale, blockedBy }: RungResult): boolean =>
  renderValid &&
  !stale &&
  (isDifference(code) || code === 'no-reference' || code === 'reference-mismatch' || !!blockedBy);

function Line({ text, Control }: { text: string } & Pick<ViewerProps, 'Control'>): ReactElement {
  const [said, setSaid] = useState<{ text: string; words: string }>();
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setSaid({ text, words: 'Copied.' }),
      () => setSaid({ text, words: 'The browser did not allow that. Select the line and copy it.' }),
    );
  return (
    <>
      <label>
        Post this as a comment on the pull request, or run it in a terminal
        <textarea readOnly rows={3} value={text} onFocus={({ target }) => target.select()} />
      </label>
      {navigator.clipboard && <Control onClick={copy}>Copy</Control>}{' '}
      <span role="status">{said?.text === text && said.words}</span>
    </>
  );
}

/** A run's causes and the rungs that they do not explain, to tick and sign off. */
export function Review({ verdict, onAccept, busy, children, ...host }: ReviewProps): ReactElement {
  const [{ ticks, except, later, reason }, edit] = useDraft();
  const [limit, setLimit] = useState(PAGE);
  const { Control, onShow } = host;
  const { rungs } = verdict;
  const byId = useMemo(() => new Map(rungs.map((rung) => [rung.id, rung])), [rungs]);
  const { headline, causes, explained, unexplained } = overviewOf(verdict, rungs, RESULT);
  const others = [...unexplained, ...rungs.filter(({ code, pass }) => code === 'no-reference' && pass === null)];

  const tickOf = (rung: RungResult): [string, string] => [`rung ${rung.id}`, imagesDigest([rung])];
  const ticked = [...others, ...explained].filter(
    (rung) => canBeSigned(rung) && `rung ${rung.id}` in ticks && ticks[`rung ${rung.id}`] === imagesDigest([rung]),
  );
  const planWith = (own: RungResult[], out: string[]): PlannedSignOff =>
    planSignOff(rungs, {
      causes: causes.map(({ id }) => id).filter((id) => `cause ${id}` in ticks),
      rungs: own,
      except: out,
      isTodo: (kind, id) => later.includes(`${kind} ${id}`),
    });
  const plan = planWith(ticked, except);
  const line = { ...plan.line, run: verdict.ciRun?.id, reason };
  const signed = signedIn(plan);
  const total = signed.length;

  const setTicks = (some: [string, string][], isOn: boolean): void => {
    const kept = Object.entries(ticks).filter(([key]) => !some.some(([other]) => other === key));
    edit({ ticks: Object.fromEntries([...kept, ...(isOn ? some : [])]) });
  };
  const rowProps = (tick: [string, string], isTicked: boolean, isOfDesign: boolean): TickProps => ({
    ...host,
    ticked: isTicked,
    onTick: (isOn) => setTicks([tick], isOn),
    later: isOfDesign ? later.includes(tick[0]) : undefined,
    onLater: (isLater) => edit({ later: toggled(later, tick[0], isLater) }),
  });
  /** A rung that the ticked causes reach is taken out of them or put back. Any other has a tick of its own. */
  const keep = (rung: RungResult, isKept: boolean): void => {
    const isReached = planWith([], []).entries.some((entry) => entry.rung === rung);
    setTicks([tickOf(rung)], isKept && !isReached);
    edit({ except: toggled(except, rung.id, isReached && !isKept && !(ticked.includes(rung) && !rung.explained)) });
  };
  const signable = others.filter(canBeSigned);
  const areAllTicked = signable.every((rung) => ticked.includes(rung));

  if (!needsReview(verdict)) return <div className="dg-review">{children}</div>;
  return (
    <div className="dg-review">
      {headline && (
        <Section title={headline}>
          <ul>
            {causes.map((cause) => (
              <CauseRow
                key={cause.id}
                cause={cause}
                byId={byId}
                signed={signed}
                onKeep={keep}
                {...rowProps(
                  [`cause ${cause.id}`, ''],
                  `cause ${cause.id}` in ticks,
                  designsOfCauses(`cause ${cause.id}` in ticks ? rungs : ticked.filter((rung) => rung.explained), [
                    cause.id,
                  ]).length > 0,
                )}
              />
            ))}
          </ul>
        </Section>
      )}
      {others.length > 0 && (
        <Section title={headline ? 'Something else' : 'To review'}>
          <ul>
            {others.slice(0, limit).map((rung) => (
              <RungRow
                key={rung.id}
                rung={rung}
                disabled={!canBeSigned(rung)}
                {...rowProps(
                  tickOf(rung),
                  ticked.includes(rung),
                  ticked.includes(rung) && rung.reference?.kind === 'export',
                )}
              />
            ))}
          </ul>
          <div>
            {others.length > limit && <Control onClick={() => setLimit(limit + PAGE)}>Show more</Control>}
            {signable.length > 1 && (
              <Control onClick={() => setTicks(signable.map(tickOf), !areAllTicked)}>
                {areAllTicked ? 'Tick none' : `Tick all ${signable.length}`}
              </Control>
            )}
          </div>
        </Section>
      )}
      <Section title={`Sign off ${count(total, RESULT)}`}>
        <Outcome plan={plan} onKeep={keep} onShow={onShow} />
        <label className="dg-field">
          Reason
          <input maxLength={2000} dir="auto" value={reason} onChange={({ target }) => edit({ reason: target.value })} />
        </label>
        <div>
          {onAccept ? (
            <Control
              disabled={busy || !total || !reason.trim()}
              onClick={() => void onAccept(line).then((isDone) => isDone && edit(EMPTY))}
            >
              {line.intended.length + line.todo.length ? 'Sign these off' : 'Accept these'}
            </Control>
          ) : (
            total > 0 &&
            !!reason.trim() && <Line text={formatSignOff(line, verdict.packageManager)} Control={Control} />
          )}
        </div>
      </Section>
      {children}
    </div>
  );
}

export const needsReview = ({ rungs }: Verdict): boolean =>
  rungs.some(({ pass, code }) => pass === false || code === 'no-reference');
