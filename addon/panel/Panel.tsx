import React, { useState, type DragEvent, type ReactElement } from 'react';
import { Badge, Button } from 'storybook/internal/components';
import { messageOf } from '../../src/model/errors';
import type { PanelRequest } from '../../src/model/panel';
import { imagesDigest } from '../../src/model/selection';
import type { Decision } from '../../src/model/stored';
import { summarise } from '../../src/report/tally';
import { ResultBody } from '../viewer/ResultBody';
import { needsReview } from '../viewer/Review';
import { headlineOf, sentence, variantName } from '../viewer/wording';
import { Actions } from './Actions';
import { Banner, ReasonForm, Running } from './Banners';
import { Empty } from './Empty';
import { Ladder, StatusDot } from './Ladder';
import { RunReview } from './RunReview';
import { Control, Themed } from './Themed';
import { allRungs, rungsOf, shownRung, type PanelProps } from './types';
import { readDesign } from './upload';

/** What the user is in the middle of. `seen` is the image that was on screen when they began to sign it off. */
type Exchange = { id: string; decision: Decision } & ({ stage: 'asking'; seen: string } | { stage: 'done' });

/** Give it the story's id as its key, so that nothing of one story is left over in the next. */
export function Panel(props: PanelProps): ReactElement {
  const { storyId, results, activity, send, onSelect, skipped } = props;
  const [exchange, setExchange] = useState<Exchange>();
  const [error, setError] = useState<string>();
  const [dragging, setDragging] = useState(false);
  const rungs = skipped ? [] : rungsOf(results, storyId);
  const rung = shownRung(rungs, props.rungId);
  const headline = rung && headlineOf(rung);
  const open = exchange?.id === rung?.id ? exchange : undefined;

  const ask = (request: PanelRequest | Promise<PanelRequest>, then?: Exchange): void => {
    setError(undefined);
    setExchange(undefined);
    // Stay on this rung, even if it is no longer the one that fails.
    if (rung) onSelect(rung);
    Promise.resolve(request)
      .then(send)
      .then(
        () => setExchange(then),
        (failure: unknown) => setError(messageOf(failure)),
      );
  };
  const setExport = (files: File[]): void =>
    ask(readDesign(files).then((design) => ({ type: 'export', story: storyId, id: rung?.id, ...design })));
  const canDrop = (event: DragEvent): boolean => !!send && !skipped && event.dataTransfer.types.includes('Files');

  const actions = send && !skipped && results.state !== 'loading' && (
    <Actions
      rung={rung}
      busy={!!activity}
      onRun={(all) => ask({ type: 'run', story: all ? undefined : storyId })}
      onDecide={(decision) =>
        rung?.capture && setExchange({ stage: 'asking', id: rung.id, decision, seen: imagesDigest([rung]) })
      }
      onWithdraw={() => rung && ask({ type: 'undo', decision: 'diverge', id: rung.id })}
      onFiles={setExport}
    />
  );
  const { reviewing, onReview } = props;
  const verdict = results.state === 'ready' ? results.verdict : undefined;
  const review = verdict && onReview && (reviewing || needsReview(verdict)) && (
    <Control pressed={reviewing} onClick={() => onReview(!reviewing)}>
      Review the run
    </Control>
  );
  if (verdict && reviewing)
    return (
      <Themed>
        <div className="dg-header">
          <strong role="status">{summarise(verdict.rungs)}</strong>
          {review}
        </div>
        <RunReview verdict={verdict} urlsOf={props.urlsOf} send={send} onSelect={onSelect} />
      </Themed>
    );
  const runErrors = results.state === 'ready' && !activity ? results.verdict.errors.slice(0, 2) : [];

  return (
    <Themed
      onDragOver={(event) => {
        if (!canDrop(event)) return;
        event.preventDefault();
        setDragging(true);
      }}
      onDragLeave={() => setDragging(false)}
      onDrop={(event) => {
        if (!canDrop(event)) return;
        event.preventDefault();
        setDragging(false);
        if (event.dataTransfer.files.length) setExport([...event.dataTransfer.files]);
      }}
    >
      {dragging && <div className="dg-drop">Drop the PNG to make it the design of {rung?.id ?? 'this story'}</div>}
      {headline && (
        <div className="dg-header">
          <Badge status={headline.tone}>{headline.label}</Badge>
          <strong role="status">{headline.title}</strong>
          {actions}
          {review}
        </div>
      )}
      {activity && <Running activity={activity} onCancel={() => void send?.({ type: 'cancel' })} />}
      {error && <Banner tone="negative" text={sentence(error)} />}
      {runErrors.map(({ code, text }) => (
        <Banner key={code + text} tone="warning" text={sentence(text)} />
      ))}
      {rung?.stale && !activity && (
        <Banner
          tone="warning"
          text={`This result is stale: a file that can affect the story has changed since. ${send ? 'Run the story again.' : 'It needs a new run.'}`}
        />
      )}
      {open?.stage === 'asking' && (
        <ReasonForm
          key={open.decision}
          decision={open.decision}
          onCancel={() => setExchange(undefined)}
          onSubmit={(reason) =>
            ask(
              { type: 'sign', decision: open.decision, id: open.id, seen: open.seen, reason },
              { ...open, stage: 'done' },
            )
          }
        />
      )}
      {open?.stage === 'done' && (
        <Banner
          tone="positive"
          text={`${open.decision === 'accept' ? 'Accepted as the baseline' : 'Divergence recorded'}. Commit design-ref/ to share it.`}
        >
          <Button ariaLabel={false} onClick={() => ask({ type: 'undo', decision: open.decision, id: open.id })}>
            Undo
          </Button>
        </Banner>
      )}
      {rungs.length > 1 && (
        <div className="dg-variants" role="group" aria-label="Modes and states">
          {rungs.map((variant) => (
            <Control key={variant.id} pressed={variant === rung} onClick={() => onSelect(variant)}>
              <StatusDot rung={variant} />
              {variantName(variant)}
            </Control>
          ))}
        </div>
      )}
      {rung ? (
        <ResultBody key={rung.id} rung={rung} urls={props.urlsOf(rung)} Control={Control}>
          <Ladder rung={rung} all={allRungs(results)} onSelect={onSelect} />
        </ResultBody>
      ) : (
        <Empty {...props}>
          {!activity && actions}
          {review}
        </Empty>
      )}
    </Themed>
  );
}
