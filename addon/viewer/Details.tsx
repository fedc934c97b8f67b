import React, { type ReactElement, type ReactNode } from 'react';
import type { Change } from '../../src/model/change';
import { groupBy } from '../../src/model/group';
import type { Note, RungResult } from '../../src/model/verdict';
import { notesOn } from '../../src/wording/notes';
import { formatRatio } from '../../src/wording/words';
import { FigmaLink } from './FigmaLink';
import { LayerTable } from './LayerTable';
import { Section } from './Section';
import { SourceLink } from './SourceLink';
import { UserText } from './UserText';
import { formatTime, validityChecks } from './wording';

function Ratio({ diffRatio, threshold, thresholdOverridden, pass }: RungResult): ReactElement | null {
  if (diffRatio === null || threshold === null) return null;
  const full = Math.max(threshold * 2, diffRatio, 1e-6);
  return (
    <Section title="Difference">
      <p>
        {diffRatio === 0 && pass === false ? (
          'Too small or too faint for the ratio to count'
        ) : (
          <>
            <strong>{formatRatio(diffRatio)}</strong> diffRatio, threshold {formatRatio(threshold)}
          </>
        )}
        {thresholdOverridden && ' (overridden)'}
      </p>
      <div className="dg-meter" aria-hidden>
        <div
          className={diffRatio > threshold ? 'dg-over' : undefined}
          style={{ width: `${(diffRatio / full) * 100}%` }}
        />
        <i style={{ left: `${(threshold / full) * 100}%` }} />
      </div>
    </Section>
  );
}

function Reference({ reference, figmaUrl, against }: RungResult): ReactElement | null {
  const link = reference?.figmaUrl ?? figmaUrl;
  const figma = link && <FigmaLink url={link}>Open in Figma</FigmaLink>;
  if (!reference && !figma) return null;
  return (
    <Section title="Reference">
      {reference && (
        <>
          <p>
            {
              {
                baseline: against ? 'Base, captured' : 'Baseline, accepted',
                export: 'Design export of',
                hint: 'Hint of',
              }[reference.kind]
            }{' '}
            {formatTime(reference.madeAt)}
          </p>
          <p className="dg-muted">
            <code>{reference.path}</code>
          </p>
          {reference.variant && <p className="dg-muted">Variant: {reference.variant}</p>}
          {reference.overrides && (
            <p className="dg-warning">
              In place of the design <code>{reference.overrides}</code>
            </p>
          )}
          {reference.why && <p className="dg-muted">Note: {reference.why}.</p>}
        </>
      )}
      {figma && <p>{figma}</p>}
    </Section>
  );
}

function Known({ known = [] }: RungResult): ReactElement | null {
  if (!known.length) return null;
  return (
    <Section title="Known differences">
      {[...groupBy(known, ({ record }) => [record])].map(([record, changes]) => {
        const [{ todo, by, at, reason }] = changes;
        return (
          <div key={record}>
            <p>
              <strong className={todo ? 'dg-warning' : undefined}>{todo ? 'Fix later' : 'Intended'}</strong>:{' '}
              <bdi>{reason}</bdi>
            </p>
            <ul>
              {notesOn(changes).map(({ text }) => (
                <li key={text}>
                  <UserText text={text} />
                </li>
              ))}
            </ul>
            <p className="dg-muted">
              <bdi>{by}</bdi>, {formatTime(at)}
            </p>
          </div>
        );
      })}
    </Section>
  );
}

function SignedOff({ signOff, code, known, pass }: RungResult): ReactElement | null {
  // The record of a rung that fails or is blocked is its old baseline's.
  if (!signOff || known || !pass) return null;
  return (
    <Section title="Signed off">
      <p>
        {code === 'diverged' ? 'Divergence agreed' : 'Accepted'} by <bdi>{signOff.by}</bdi>, {formatTime(signOff.at)}
      </p>
      <p dir="auto">{signOff.reason}</p>
    </Section>
  );
}

interface DetailsProps {
  rung: RungResult;
  chosen?: Change | Note;
  onChoose(target: Change | Note | undefined): void;
  onPoint(change: Change | undefined): void;
  children?: ReactNode;
}

/** Everything about a result that is not an image. */
export function Details({ rung, chosen, onChoose, onPoint, children }: DetailsProps): ReactElement {
  const { notes, findings } = rung;
  return (
    <>
      <LayerTable rung={rung} chosen={chosen} onChoose={onChoose} onPoint={onPoint} />
      {notes.length > 0 && (
        <Section title={rung.pass === false ? 'What to fix' : 'Notes'}>
          <ul className="dg-notes">
            {notes.map((note, at) => (
              <li key={at}>
                {note.box ? (
                  <button
                    type="button"
                    aria-pressed={note === chosen}
                    onClick={() => onChoose(note === chosen ? undefined : note)}
                  >
                    <UserText text={note.text} />
                  </button>
                ) : (
                  <p>
                    {note.by === 'person' && <span className="dg-muted">Reviewer: </span>}
                    <UserText text={note.text} />
                  </p>
                )}
                {note.source && <SourceLink source={note.source} />}
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Known {...rung} />
      {findings.length > 0 && (
        <Section title="Findings">
          <ul>
            {findings.map(({ rule, severity, text }, at) => (
              <li key={at}>
                <strong className={severity === 'error' ? 'dg-negative' : 'dg-warning'}>{rule}</strong>{' '}
                <UserText text={text} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Ratio {...rung} />
      {children}
      <SignedOff {...rung} />
      <Reference {...rung} />
      <Section
        title={
          rung.renderValid
            ? 'Render is valid'
            : rung.status === 'error'
              ? 'Render was not checked'
              : 'Render is invalid'
        }
      >
        <ul className="dg-checks">
          {validityChecks(rung).map(({ name, passed }) => (
            <li key={name} className={passed === undefined ? 'dg-muted' : undefined}>
              <span
                role="img"
                aria-label={passed === undefined ? 'not checked' : passed ? 'passed' : 'failed'}
                className={passed === undefined ? undefined : passed ? 'dg-positive' : 'dg-negative'}
              >
                {passed === undefined ? '–' : passed ? '✓' : '✕'}
              </span>{' '}
              {name}
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
