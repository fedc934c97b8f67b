import { groupBy } from '../model/group';
import type { RungResult } from '../model/verdict';
import { escapeMarkdown as text } from '../wording/escape';
import { describeCause, placeOf } from '../wording/notes';
import { listSome } from '../wording/words';

/** GitHub takes 65,536 characters in a description. */
const MAX_ROWS = 40;
const MAX_CELL = 300;

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const shown = rows.slice(0, MAX_ROWS).map((cells) => line(cells.map((cell) => text(cell.slice(0, MAX_CELL)))));
  const rest = rows.length > MAX_ROWS ? `\n\n… and ${rows.length - MAX_ROWS} more.` : '';
  return [line(head), line(head.map(() => '---')), ...shown].join('\n') + rest;
}

/** The description of the pull request that takes Figma's changes. */
export function designPullBody(changelog: { text: string; stories: string[] }[], rungs: RungResult[]): string {
  const todos = rungs.flatMap(({ base, known = [] }) =>
    known.filter(({ todo, moved }) => todo && moved === 'design').map((change) => ({ base, change })),
  );
  const edits = groupBy(todos, ({ change }) => [describeCause(change) + (change.source ? placeOf(change.source) : '')]);
  const editRows = [...edits.values()].map((members) => {
    const [{ change }] = members;
    const { kind, source, property, from, to } = change;
    return [
      source ? placeOf(source) : 'not known',
      kind === 'style' ? `${property}: ${to} → ${from}` : describeCause(change),
      listSome([...new Set(members.map(({ base }) => base))], 6),
    ];
  });
  const failing = rungs.filter(({ pass }) => pass === false).map(({ id }) => id);
  return [
    '## What changed in Figma',
    table(
      ['Change', 'Stories'],
      changelog.map((entry) => [entry.text, listSome(entry.stories, 6)]),
    ),
    editRows.length > 0 && '## Lines to edit',
    editRows.length > 0 && 'These are recorded as drift to fix, so the gate passes until the code follows.',
    editRows.length > 0 && table(['Where', 'Edit', 'Stories'], editRows),
    failing.length > 0 &&
      `**Still failing (${failing.length}):** ${text(listSome(failing, 20))}. The gate's comment says why.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
