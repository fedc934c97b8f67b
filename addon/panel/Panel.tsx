import React, { useState, type ReactElement } from 'react';
import { Badge, Button } from 'storybook/internal/components';
import type { PanelRequest } from '../../src/model/panel';
import { imagesDigest } from '../../src/model/selection';
import type { Decision } from '../../src/model/stored';
import { Matrix, setOf } from '../viewer/Matrix';
import { Parity } from '../viewer/Parity';
import { ResultBody } from '../viewer/ResultBody';
import { useKeys } from '../viewer/use-keys';
import { headlineOf, sentence, variantName } from '../viewer/wording';
import { Actions } from './Actions';
import { Banner, RequestBanner, Running } from './Banners';
import { shownRung, withdrawnWith } from './choose-rung';
import { DropTarget } from './DropTarget';
import { Empty } from './Empty';
import { RungHistory } from './History';
import { Ladder, StatusDot } from './Ladder';
import { ReasonForm } from './ReasonForm';
import { RunBar } from './RunBar';
import { RunReview } from './RunReview';
import { Control } from './Themed';
import type { PanelProps, SignChoice } from './types';
import { allRungs, linkIsBroken, rungsOf } from './types';
import { describeUpload, noticeOfDrop, requestOfDrop } from './upload';
import type { Notice, Requests } from './use-requests';
import { SAVING, useRequests } from './use-requests';

/** A sign-off that the user has begun. `seen` is the image that was on screen then. */
interface Signing {
  id: string;
  choice: SignChoice;
  seen: string;
}

const noticeOfSignOff = ({ id, choice }: Signing): Notice => ({
  tone: 'positive',
  text: `${{ ids: 'Accepted', intended: 'Recorded as intended', todo: 'Recorded as drift to fix' }[choice]}. Commit design-ref/ to share it.`,
  undo: { request: { write: choice === 'ids' ? 'accept' : 'diverge', ids: [id] }, what: 'this sign-off' },
});

const WITHDRAWN: Notice = {
  tone: 'positive',
  text: 'Withdrawn. Commit design-ref/ to share it.',
  undo: { request: { write: 'withdraw', ids: [] }, what: 'this withdrawal' },
};

const requestFor = ({ id, choice, seen }: Signing, reason: string): PanelRequest => ({
  type: 'sign-off',
  ids: [],
  causes: [],
  intended: [],
  todo: [],
  [choice]: [id],
  seen,
  reason,
});

/** Give it the story's id as its key, so that nothing of one story is left over in the next. */
export function Panel(props: PanelProps): ReactElement {
  const { storyId, results, activity, send, onSelect, onStep, skipped } = props;
  const [begun, setBegun] = useState<Signing>();
  const requests = useRequests(props);
  const { ask } = requests;
  useKeys(props.page ? {} : { j: () => onStep(1), k: () => onStep(-1) });

  const ready = results.state === 'ready' ? results : undefined;
  const dropOnRun = (files: File[]): void =>
    void ask(requestOfDrop(files), { sending: describeUpload(files), done: noticeOfDrop });
  if (ready && props.page)
    return (
      <DropTarget onFiles={send && dropOnRun} hint="Drop exports or variables. Each is matched by its name.">
        <div className="dg-bar">
          <RunBar {...props} />
        </div>
        {activity && <Running activity={activity} onCancel={() => void send?.({ type: 'cancel' })} />}
        <RequestBanner {...requests} />
        {props.page === 'parity' ? (
          <Parity verdict={ready.verdict} urlsOf={props.urlsOf} onShow={onSelect} />
        ) : (
          <RunReview {...props} verdict={ready.verdict} undoable={ready.undoable} requests={requests} />
        )}
      </DropTarget>
    );

  const rungs = skipped ? [] : rungsOf(results, storyId);
  const rung = linkIsBroken(props) ? undefined : shownRung(rungs, props.rungId, props.globals);
  const signing = begun?.id === rung?.id ? begun : undefined;

  const run = (all: boolean): void => {
    onSelect(undefined);
    void ask({ type: 'run', story: all ? undefined : storyId });
  };
  /** Stays on this rung, even if it is then no longer the worst. */
  const write: Requests['ask'] = (request, options) => {
    props.onChange({ rungId: rung?.id });
    return ask(request, options);
  };
  const setDesigns = (files: File[]): void =>
    void (files.length > 1 ? ask : write)(requestOfDrop(files, storyId, rung?.id), {
      sending: describeUpload(files),
      done: noticeOfDrop,
    });
  const withdraw = (decision: Decision): void =>
    void (rung && write({ type: 'withdraw', decision, id: rung.id }, { ...SAVING, done: () => WITHDRAWN }));

  const busy = !!activity || !!requests.sending;
  const actions = send && !skipped && results.state !== 'loading' && (
    <Actions
      rung={rung}
      busy={busy}
      withdrawn={rung ? withdrawnWith(rung, allRungs(results)).length : 0}
      onRun={run}
      onDecide={(choice) => rung?.capture && setBegun({ id: rung.id, choice, seen: imagesDigest([rung]) })}
      onWithdraw={() => withdraw('diverge')}
      onFiles={setDesigns}
    />
  );
  const headline = rung && headlineOf(rung);
  const set = ready && rung && setOf(ready.verdict, rung);
  // The matrix has the other variants.
  const listed = rungs.filter((one) => !one.cell || !set || one === rung);
  const failingOthers = rung?.pass === false ? 0 : rungs.filter(({ pass }) => pass === false).length;

  return (
    <DropTarget
      onFiles={send && !skipped ? setDesigns : undefined}
      hint="Drop a PNG to make it the design. Several are matched by their names."
    >
      {signing ? (
        <ReasonForm
          rungId={signing.id}
          choice={signing.choice}
          isAgainstBase={!!rung?.against}
          onClose={() => setBegun(undefined)}
          onSubmit={(reason) => write(requestFor(signing, reason), { ...SAVING, done: () => noticeOfSignOff(signing) })}
        />
      ) : (
        headline && (
          <div className="dg-header">
            {failingOthers > 0 && (
              <Badge status="negative">
                {failingOthers} of {rungs.length} failing
              </Badge>
            )}
            <Badge status={headline.tone}>{headline.label}</Badge>
            <strong role="status">{headline.title}</strong>
            {actions}
          </div>
        )
      )}
      {activity && <Running activity={activity} onCancel={() => void send?.({ type: 'cancel' })} />}
      <RequestBanner {...requests} ask={write} />
      {!activity &&
        ready?.verdict.errors
          .slice(0, 2)
          .map(({ code, text }) => <Banner key={code + text} tone="warning" text={sentence(text)} />)}
      {rung?.stale && !activity && (
        <Banner
          tone="warning"
          text={`This result is stale: a file that can affect the story has changed since. ${send ? 'Run the story again.' : 'It needs a new run.'}`}
        />
      )}
      {rung?.reference?.overrides && (
        <Banner
          tone="warning"
          text={`The design is overridden: this baseline was accepted in place of ${rung.reference.overrides}.`}
        >
          {send && (
            <Button ariaLabel={false} disabled={busy} onClick={() => withdraw('accept')}>
              Go back to the design
            </Button>
          )}
        </Banner>
      )}
      {ready && (
        <div className="dg-bar">
          {listed.length > (rung ? 1 : 0) && (
            <div className="dg-variants" role="group" aria-label="Modes and states">
              {listed.map((variant) => (
                <Control key={variant.id} pressed={variant === rung} onClick={() => onSelect(variant)}>
                  <StatusDot rung={variant} />
                  <bdi title={variantName(variant)}>{variantName(variant)}</bdi>
                </Control>
              ))}
            </div>
          )}
          <RunBar {...props} />
        </div>
      )}
      {rung ? (
        <ResultBody
          rung={rung}
          matrix={set && <Matrix set={set} rungs={allRungs(results)} shown={rung} onShow={onSelect} />}
          urls={props.urlsOf(rung)}
          Control={Control}
          view={props.view}
          onView={(view) => props.onChange({ view })}
        >
          <Ladder rung={rung} all={allRungs(results)} onSelect={onSelect} />
          <RungHistory id={rung.id} writes={ready?.undoable} ask={write} busy={busy} />
        </ResultBody>
      ) : (
        <Empty {...props}>{!activity && actions}</Empty>
      )}
    </DropTarget>
  );
}
