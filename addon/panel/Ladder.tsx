import React, { type ReactElement } from 'react';
import type { RungResult } from '../../src/model/verdict';
import { partsIndex } from '../../src/verdict/ladder';
import { RungLink } from '../viewer/RungLink';
import { Section } from '../viewer/Section';
import { headlineOf } from '../viewer/wording';
import type { PanelProps } from './types';

export function StatusDot({ rung }: { rung: RungResult }): ReactElement {
  const { tone, label } = headlineOf(rung);
  return <span role="img" aria-label={label} className={`dg-dot dg-${tone === 'neutral' ? 'muted' : tone}`} />;
}

export function Ladder({
  rung,
  all,
  onSelect,
}: {
  rung: RungResult;
  all: RungResult[];
  onSelect: PanelProps['onSelect'];
}): ReactElement | null {
  if (!rung.builtFrom.length) return null;
  const lookUp = partsIndex(all);
  return (
    <Section title={rung.level ? `This ${rung.level} is built from` : 'Built from'}>
      <ul>
        {rung.builtFrom.map((id) => {
          const parts = lookUp(id);
          const blocker = parts.find((part) => rung.blockedBy?.includes(part.id));
          const part = blocker ?? parts[0];
          return (
            <li key={id}>
              {part && (
                <>
                  <StatusDot rung={part} />{' '}
                </>
              )}
              {part?.story ? <RungLink rung={part} onShow={onSelect} /> : id}
              {blocker ? <strong> blocks this</strong> : !part && <span className="dg-muted"> has not been run</span>}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
