import React, { useState, type ReactElement, type ReactNode } from 'react';
import type { Cause, RungResult } from '../../src/model/verdict';
import { titleOf } from '../../src/report/names';
import { describeChange } from '../../src/wording/notes';
import { count } from '../../src/wording/words';
import type { Showing } from '../viewer/images';
import { UserText } from '../viewer/UserText';
import type { ViewerProps } from '../viewer/Viewer';
import { headlineOf, RESULT } from '../viewer/wording';
import { examplesOf, FIRST_EXAMPLES, ownChanges } from './examples';
import { Pair } from './Pair';

const FIRST_CHANGES = 3;

export interface TickProps extends Showing, Pick<ViewerProps, 'Control'> {
  ticked: boolean;
  onTick(ticked: boolean): void;
  disabled?: boolean;
  /** Where something that is ticked differs from a design: whether that is to be fixed later. */
  later?: boolean;
  onLater(later: boolean): void;
}

function Row(props: TickProps & { title: string; lines: string[]; children: ReactNode }): ReactElement {
  const { title, lines, ticked, disabled, later, onTick, onLater, Control, children } = props;
  return (
    <li className="dg-tick-row">
      <label>
        <input type="checkbox" disabled={disabled} checked={ticked} onChange={({ target }) => onTick(target.checked)} />
        <span>
          <strong>
            <UserText text={title} />
          </strong>
          {lines.map((line) => (
            <span key={line} className="dg-muted">
              <UserText text={line} />
            </span>
          ))}
        </span>
      </label>
      {later !== undefined && (
        <span className="dg-choice" role="group" aria-label="This difference from the design is">
          <Control pressed={!later} onClick={() => onLater(false)}>
            Intended
          </Control>
          <Control pressed={later} onClick={() => onLater(true)}>
            Fix later
          </Control>
        </span>
      )}
      <div className="dg-pairs">{children}</div>
    </li>
  );
}

interface CauseRowProps extends TickProps {
  cause: Cause;
  byId: Map<string, RungResult>;
  /** Those that the sign-off takes. One that causes explain has a tick of its own. */
  signed: RungResult[];
  onKeep(rung: RungResult, isKept: boolean): void;
}

export function CauseRow({ cause, byId, signed, onKeep, ...props }: CauseRowProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const examples = examplesOf(cause, byId);
  const others = examples.filter(({ rung }) => !rung.explained).length;
  const rest = others ? `, of which ${others} ${others === 1 ? 'has' : 'have'} something else too` : '';
  return (
    <Row {...props} title={cause.text} lines={[`in ${count(examples.length, RESULT)}${rest}`]}>
      {examples.slice(0, isOpen ? undefined : FIRST_EXAMPLES).map(({ rung, change }) => (
        <div key={rung.id} className="dg-example">
          <Pair {...props} rung={rung} change={change} />
          {rung.explained && !rung.stale ? (
            <label>
              <input
                type="checkbox"
                checked={signed.includes(rung)}
                onChange={({ target }) => onKeep(rung, target.checked)}
              />
              <bdi>{titleOf(rung)}</bdi>
            </label>
          ) : (
            <bdi>{titleOf(rung)}</bdi>
          )}
        </div>
      ))}
      {examples.length > FIRST_EXAMPLES && (
        <props.Control onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show fewer' : `Show all ${examples.length}`}
        </props.Control>
      )}
    </Row>
  );
}

/** A rung that no cause explains, with only what the causes leave. */
export function RungRow({ rung, ...props }: TickProps & { rung: RungResult }): ReactElement {
  const own = [...new Map(ownChanges(rung).map((change) => [describeChange(change), change]))];
  const shown = own.slice(0, FIRST_CHANGES);
  const lines = [
    ...(own.length ? shown.map(([text]) => text) : [headlineOf(rung).title]),
    own.length > shown.length && `and ${count(own.length - shown.length, 'more change')}`,
    !!rung.causes && `Its tick also takes ${count(rung.causes.length, 'cause')} above.`,
    !!rung.blockedBy && `blocked by ${count(rung.blockedBy.length, 'part')} that it is built from`,
    !!rung.stale && 'out of date: run it again to sign it off',
  ];
  return (
    <Row {...props} title={titleOf(rung)} lines={lines.filter((line) => line !== false)}>
      {shown.map(([text, change]) => (
        <Pair key={text} {...props} rung={rung} change={change} />
      ))}
      {!shown.length && <Pair {...props} rung={rung} />}
    </Row>
  );
}
