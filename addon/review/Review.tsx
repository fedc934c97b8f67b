import React, { useMemo, useState, type ReactElement, type ReactNode } from 'react';
import { isDifference } from '../../src/model/codes';
import { designsOfCauses, imagesDigest, type SignOffLine } from '../../src/model/selection';
import type { RungResult, Verdict } from '../../src/model/verdict';
import { overviewOf } from '../../src/report/overview';
import { parityIn } from '../../src/report/parity';
import { formatSignOff } from '../../src/wording/sign-off-line';
import { count } from '../../src/wording/words';
import { Parity } from '../viewer/Parity';
import { Section } from '../viewer/Section';
import type { ViewerProps } from '../viewer/Viewer';
import { Outcome } from './Outcome';
import type { Showing } from './Pair';
import { planSignOff } from './plan-sign-off';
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
export function Review({ verdict, onAccept, busy, children, ...host }: ReviewProps): ReactElement {
  const [{ ticks, except, later, reason }, edit] = useDraft();
  const [limit, setLimit] = useState(PAGE);
  const { Control, onShow } = host;
  const { rungs } = verdict;
  const byId = useMemo(() => new Map(rungs.map((rung) => [rung.id, rung])), [rungs]);
  const { headline, causes, unexplained } = overviewOf(verdict, rungs);
  const others = [...unexplained, ...rungs.filter(({ code, pass }) => code === 'no-reference' && pass === null)];

  const tickOf = (rung: RungResult): [string, string] => [`rung ${rung.id}`, imagesDigest([rung])];
  const ticked = others.filter(
    (rung) => canBeSigned(rung) && `rung ${rung.id}` in ticks && ticks[`rung ${rung.id}`] === imagesDigest([rung]),
  );
  const plan = planSignOff(rungs, {
    causes: causes.map(({ id }) => id).filter((id) => `cause ${id}` in ticks),
    rungs: ticked,
    except,
    isTodo: (kind, id) => later.includes(`${kind} ${id}`),
  });
  const line = { ...plan.line, run: verdict.ciRun?.id, reason };
  const total = plan.baselines.length + plan.designs.length;

  const setTicks = (some: [string, string][], isOn: boolean): void => {
    const kept = Object.entries(ticks).filter(([key]) => !some.some(([other]) => other === key));
    edit({ ticks: Object.fromEntries([...kept, ...(isOn ? some : [])]) });
  };
  const rowProps = (tick: [string, string], isTicked: boolean, hasDesign: boolean): TickProps => ({
    ...host,
    ticked: isTicked,
    onTick: (isOn) => setTicks([tick], isOn),
    later: hasDesign ? later.includes(tick[0]) : undefined,
    onLater: (isLater) => edit({ later: toggled(later, tick[0], isLater) }),
  });
  const keep = (rung: RungResult, isKept: boolean): void =>
    ticked.includes(rung) ? setTicks([tickOf(rung)], isKept) : edit({ except: toggled(except, rung.id, !isKept) });
  const signable = others.filter(canBeSigned);

  const rest = (
    <>
      {children}
      <Parity verdict={verdict} onShow={onShow} />
    </>
  );
  if (!needsReview(verdict)) return <div className="dg-review">{rest}</div>;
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
                {...rowProps(
                  [`cause ${cause.id}`, ''],
                  `cause ${cause.id}` in ticks,
                  designsOfCauses(rungs, [cause.id]).length > 0,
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
                {...rowProps(tickOf(rung), ticked.includes(rung), rung.reference?.kind === 'export')}
              />
            ))}
          </ul>
          <div>
            {others.length > limit && <Control onClick={() => setLimit(limit + PAGE)}>Show more</Control>}
            {signable.length > 1 && (
              <Control onClick={() => setTicks(signable.map(tickOf), ticked.length < signable.length)}>
                {ticked.length < signable.length ? `Tick all ${signable.length}` : 'Tick none'}
              </Control>
            )}
          </div>
        </Section>
      )}
      <Section title={`Sign off ${count(total, 'rung')}`}>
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
              {plan.designs.length ? 'Sign these off' : 'Accept these'}
            </Control>
          ) : (
            total > 0 &&
            !!reason.trim() && <Line text={formatSignOff(line, verdict.packageManager)} Control={Control} />
          )}
        </div>
      </Section>
      {rest}
    </div>
  );
}

export const needsReview = ({ rungs }: Verdict): boolean =>
  rungs.some(({ pass, code }) => pass === false || code === 'no-reference');

/** Whether the review has anything to show. */
export const hasReview = (verdict: Verdict): boolean => needsReview(verdict) || !!parityIn(verdict);
