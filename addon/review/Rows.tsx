import React, { useState, type ReactElement, type ReactNode } from 'react';
import type { Cause, RungResult } from '../../src/model/verdict';
import { describeChange } from '../../src/wording/notes';
import { count, listSome } from '../../src/wording/words';
import { UserText } from '../viewer/UserText';
import type { ViewerProps } from '../viewer/Viewer';
import { headlineOf } from '../viewer/wording';
import { examplesOf, FIRST_EXAMPLES, ownChanges } from './examples';
import { Pair, type Showing } from './Pair';

const FIRST_CHANGES = 3;

export interface TickProps extends Showing, Pick<ViewerProps, 'Control'> {
  ticked: boolean;
  onTick(ticked: boolean): void;
  disabled?: boolean;
  /** Where it differs from a design: whether that is to be fixed later. */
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
      {later !== undefined && ticked && (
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

export function CauseRow({
  cause,
  byId,
  ...props
}: TickProps & { cause: Cause; byId: Map<string, RungResult> }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const examples = examplesOf(cause, byId);
  const others = examples.filter(({ rung }) => !rung.explained).length;
  const rest = others ? `, of which ${others} ${others === 1 ? 'has' : 'have'} something else too` : '';
  return (
    <Row {...props} title={cause.text} lines={[`in ${count(examples.length, 'rung')}${rest}`]}>
      {examples.slice(0, isOpen ? undefined : FIRST_EXAMPLES).map((example) => (
        <Pair key={example.rung.id} {...props} {...example} caption={example.rung.id} />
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
    !!rung.blockedBy && `blocked by ${listSome(rung.blockedBy)}`,
    !!rung.stale && 'out of date: run it again to sign it off',
  ];
  return (
    <Row {...props} title={rung.id} lines={lines.filter((line) => line !== false)}>
      {shown.map(([text, change]) => (
        <Pair key={text} {...props} rung={rung} change={change} />
      ))}
      {!shown.length && <Pair {...props} rung={rung} />}
    </Row>
  );
}
