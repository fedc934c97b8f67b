import { GateError } from '../model/errors';
import { commandFor, type PackageManager } from '../model/package-manager';
import type { SignOffLine } from '../model/selection';
import { shellWord } from './words';

/** What sh, cmd.exe or PowerShell would act on between double quotes, which are the only quotes that all three have. */
const NOT_QUOTABLE = /["“”„$`%!\\^&|<>]/;

const anyShellWord = (text: string): string =>
  /^[\p{L}\p{N}_./:=-]+$/u.test(text) ? text : NOT_QUOTABLE.test(text) ? shellWord(text) : `"${text}"`;

const encodeReason = (reason: string): string =>
  Array.from(new TextEncoder().encode(reason), (byte) => byte.toString(16).padStart(2, '0')).join('');

/** The text of `--reason-hex`. */
export function decodeReason(hex: string): string {
  if (!/^([\da-f]{2})+$/.test(hex)) throw refusal('--reason-hex is damaged.');
  return new TextDecoder().decode(Uint8Array.from(hex.match(/../g) ?? [], (byte) => parseInt(byte, 16)));
}

/**
 * The line that signs off, in a terminal or as a comment. It is always an `accept`, as committed workflows start on that
 * word. The reason comes last and on one line, in a form that every shell reads alike.
 */
export function formatSignOff(
  { ids, causes, intended, todo, seen, run, reason }: SignOffLine,
  manager?: PackageManager,
): string {
  const why = reason.trim().replace(/\s+/g, ' ');
  const words = [
    ...ids,
    ...causes.flatMap((id) => ['--cause', id]),
    ...(intended.length ? ['--intended', ...intended] : []),
    ...(todo.length ? ['--todo', ...todo] : []),
    '--seen',
    seen,
    ...(run ? ['--run', run] : []),
    ...(NOT_QUOTABLE.test(why) ? ['--reason-hex', encodeReason(why)] : ['--reason', why]),
  ];
  return `${commandFor(manager)} accept ${words.map(anyShellWord).join(' ')}`;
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

const LINE =
  /^[ \t]*(`?)(?:(?:npx|pnpm|yarn|bunx?|npm)(?: (?:exec|run|--[\w-]*))* )?design-gate (accept|diverge) (.*?)\s*$/;
const refusal = (why: string): GateError => new GateError('bad-request', `${why} Copy the line from the report.`);

function lineFrom(command: string, words: string[]): SignOffLine {
  const line: SignOffLine = { ids: [], causes: [], intended: [], todo: [], seen: '', reason: '' };
  const isDiverge = command === 'diverge';
  const first = isDiverge ? line[words.includes('--todo') ? 'todo' : 'intended'] : line.ids;
  const lists = new Map(
    isDiverge
      ? [
          ['--cause', first],
          ['--todo', first],
        ]
      : [
          ['--cause', line.causes],
          ['--intended', line.intended],
          ['--todo', line.todo],
        ],
  );
  for (let list = first; words.length;) {
    const word = words.shift() ?? '';
    if (word === '--seen' || word === '--run' || word === '--reason') {
      line[word === '--seen' ? 'seen' : word === '--run' ? 'run' : 'reason'] = words.shift() ?? '';
      list = first;
    } else if (word === '--reason-hex') line.reason = decodeReason(words.shift() ?? '');
    else if (!word.startsWith('--')) list.push(word);
    else if (lists.has(word)) list = lists.get(word) ?? list;
    else throw refusal(`a comment cannot take ${word}.`);
  }
  if (!line.seen || !line.reason.trim()) throw refusal('the line needs --seen and --reason.');
  return line;
}

/** The lines of a comment that are meant as a sign-off. A quotation is not, and nor is talk of the command. */
export const signOffsIn = (comment: string): string[] =>
  comment
    .split('\n')
    .filter((line) => LINE.test(line) || /^(?!\s*>).*design-gate (accept|diverge) .*--seen/.test(line));

/** Reads the sign-off that `signOffsIn` has found, or says what is wrong with it. */
export function parseSignOff([text = '', ...others]: string[]): SignOffLine {
  const [, tick, command = '', rest = ''] = LINE.exec(text) ?? [];
  if (others.length) throw refusal('a comment can hold one sign-off, and this has more.');
  if (tick === undefined) throw refusal('a sign-off must have a line of its own.');
  return lineFrom(command, wordsIn(tick ? rest.replace(/`$/, '') : rest));
}
