import type { SignOffLine } from '../model/selection';
import { shellWord } from './words';

/** The line that signs off, in a terminal or as a comment. The reason comes last and on one line, quoted for a shell. */
export function formatSignOff({ ids, causes, seen, run, reason }: SignOffLine): string {
  const words = [
    ...ids,
    ...causes.flatMap((id) => ['--cause', id]),
    '--seen',
    seen,
    ...(run ? ['--run', run] : []),
    '--reason',
    reason.trim().replace(/\s+/g, ' '),
  ];
  return `npx design-gate accept ${words.map(shellWord).join(' ')}`;
}

const PIECE = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^\s'"\\]+)/g;

/** Splits as a shell would, and expands nothing. */
function wordsIn(line: string): string[] {
  const words: string[] = [];
  let end = -1;
  for (const match of line.matchAll(PIECE)) {
    const [whole, single, double, escaped, bare] = match;
    const piece = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? bare ?? '';
    words.push((match.index === end ? (words.pop() ?? '') : '') + piece);
    end = match.index + whole.length;
  }
  return words;
}

/** The sign-off in a comment. Undefined if no line of it starts with one; a quotation of one does not count. */
export function parseSignOff(comment: string): Partial<SignOffLine> | undefined {
  const [, tick, rest = ''] = /^[ \t]*(`?)(?:npx )?design-gate accept (.*?)\s*$/m.exec(comment) ?? [];
  if (tick === undefined) return undefined;
  const line: Partial<SignOffLine> & Pick<SignOffLine, 'ids' | 'causes'> = { ids: [], causes: [] };
  for (const words = wordsIn(tick ? rest.replace(/`$/, '') : rest); words.length;) {
    const word = words.shift() ?? '';
    if (word === '--cause') line.causes.push(words.shift() ?? '');
    else if (word === '--seen' || word === '--run' || word === '--reason')
      line[word === '--seen' ? 'seen' : word === '--run' ? 'run' : 'reason'] = words.shift();
    else line.ids.push(word);
  }
  return line;
}
