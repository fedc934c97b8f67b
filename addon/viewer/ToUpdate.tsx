import React, { type ReactElement } from 'react';
import type { RungResult } from '../../src/model/verdict';
import { titleOf } from '../../src/report/names';
import { toUpdateInFigma } from '../../src/report/to-update';
import { FigmaLink } from './FigmaLink';
import { Section } from './Section';
import { UserText } from './UserText';

/** The places where the code is right as agreed, and Figma is out of date. */
export function ToUpdate({ rungs }: { rungs: RungResult[] }): ReactElement | null {
  const components = toUpdateInFigma(rungs);
  if (!components.length) return null;
  return (
    <Section title="To update in Figma">
      {components.map(({ component, updates }) => (
        <div key={component}>
          <strong dir="auto">{component}</strong>
          <ul>
            {updates.map(({ text, reason, designs }) => (
              <li key={text}>
                <UserText text={text} /> <bdi className="dg-muted">{reason}</bdi>
                <ul className="dg-ids">
                  {designs.map(({ rung, link }) => (
                    <li key={rung.id}>
                      <FigmaLink url={link}>{rung.reference?.variant ?? titleOf(rung)}</FigmaLink>
                    </li>
                  ))}
                </ul>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </Section>
  );
}
