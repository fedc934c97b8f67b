import React, { useState, type ReactElement } from 'react';
import type { Note, RungResult } from '../../src/model/verdict';
import { Details } from '../viewer/Details';
import { Viewer } from '../viewer/Viewer';
import { headlineOf } from '../viewer/wording';
import { Ladder } from './Ladder';
import { Control } from './Themed';
import type { PanelProps } from './types';

export function Result({ rung, results, urlsOf, onSelect }: PanelProps & { rung: RungResult }): ReactElement {
  const [picked, setPicked] = useState<Note>();
  const chosen = rung.notes.some(({ text }) => text === picked?.text) ? picked : undefined;
  const { detail, next } = headlineOf(rung);
  const urls = urlsOf(rung);
  return (
    <div className="dg-body">
      {urls.candidate && (
        <Viewer
          urls={urls}
          scale={rung.capture?.scale ?? 1}
          highlight={chosen?.box}
          Control={Control}
          referenceName={rung.reference?.kind === 'baseline' ? 'Baseline' : 'Design'}
        />
      )}
      <div className="dg-details" role="group" aria-label="Details" tabIndex={0}>
        {(detail || next) && <p className="dg-lead">{[detail, next].filter(Boolean).join(' ')}</p>}
        <Details rung={rung} chosen={chosen} onChoose={setPicked}>
          <Ladder rung={rung} all={results.state === 'ready' ? results.verdict.rungs : []} onSelect={onSelect} />
        </Details>
      </div>
    </div>
  );
}
