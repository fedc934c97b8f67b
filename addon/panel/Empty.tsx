import React, { type ReactElement, type ReactNode } from 'react';
import { sentence } from '../viewer/wording';
import { linkIsBroken, type PanelProps } from './types';

function wording(props: PanelProps): [title: string, text: string] {
  const { results, skipped, send, activity, rungId } = props;
  if (results.state === 'loading') return ['Loading the results…', ''];
  if (skipped)
    return [
      'This story is left out of the gate',
      'Remove designGate.skip or chromatic.disableSnapshot from its parameters to check it.',
    ];
  if (activity) return ['Checking…', 'The result appears here when the run ends.'];
  if (linkIsBroken(props))
    return [
      `This run has no result "${rungId}"`,
      'Its mode or state may have been renamed or removed since the link was made.',
    ];
  if (results.state === 'unreadable')
    return [
      'The results cannot be read',
      `${sentence(results.problem)}\n${send ? 'A new run writes a new verdict.' : 'Run the gate again, then design-gate publish.'}`,
    ];
  if (send)
    return [
      'Not checked yet',
      'Run the story to compare it with its design. To give it a design, drop a PNG export here.',
    ];
  return results.state === 'absent'
    ? [
        'This build has no results',
        'After building Storybook, run design-gate run --dir and then design-gate publish on its folder.',
      ]
    : [
        'Not checked',
        results.state === 'ready' && results.verdict.shard
          ? 'Only one shard of the run was published with this build. Publish the result of design-gate merge.'
          : 'The run that was published with this build did not include this story.',
      ];
}

/** The panel for a story that has no result. */
export function Empty({ children, ...props }: PanelProps & { children: ReactNode }): ReactElement {
  const [title, text] = wording(props);
  return (
    <div className="dg-empty">
      <strong>{title}</strong>
      <p className="dg-muted">{text}</p>
      {children}
    </div>
  );
}
