import type { Cascade, Longhands, Winner } from '../../capture/cascade';
import type { Source } from '../../model/change';
import { groupBy } from '../../model/group';
import { conditionKey, normalised, resolved, scopeOf } from './selectors';
import type { StyleFiles, Written } from './style-files';

interface Option {
  written: Written;
  /** With Sass's variables put in, where each has one definition. */
  longhands: Longhands;
}

const VARIABLE = /(?:[\w-]+\.)?([$@][\w-]+)/g;
const sourceOf = ({ file, line }: Source): Source => ({ file, line });

/** The one definition of a variable of Sass: in its own file, or else in any. */
function definitionOf(files: StyleFiles, name: string, user: Written): Written | undefined {
  const all = files.variables.filter((one) => one.name === name);
  const own = all.filter(({ file }) => file === user.file);
  const [only, ...others] = own.length ? own : all;
  return others.length ? undefined : only;
}

/** Bounds variables that are defined by each other. */
const MAX_DEPTH = 8;

const withValues = (files: StyleFiles, written: Written, depth = 0): string =>
  written.value
    .replace(/\s*!(default|global)/g, '')
    .replace(/#\{([^}]*)\}/g, '$1')
    .replace(VARIABLE, (whole, name: string) => {
      const definition = depth < MAX_DEPTH && definitionOf(files, name, written);
      return definition ? withValues(files, definition, depth + 1) : whole;
    });

/** The one written declaration that a winner was built from. Undefined if there is none, or if several could be. */
export async function findWritten(
  files: StyleFiles,
  cascade: Cascade,
  winner: Winner,
  longhand: string,
): Promise<Written | undefined> {
  const condition = conditionKey(winner.conditions);
  const near = resolved(winner.selectors).flatMap((selector) =>
    files.under(normalised(selector)).filter(({ file }) => scopeOf(selector)?.test(file) ?? true),
  );
  const all = [...new Set(near)].filter((one) =>
    one.condition === undefined ? !!condition : one.condition === condition,
  );
  const expanded = await cascade.expand(
    all.map((written) => ({ name: written.name, value: withValues(files, written) })),
  );
  const options = all.map((written, at): Option => ({ written, longhands: expanded[at] ?? {} }));
  // Of each file, the last one wins.
  const lasts = [...groupBy(options, ({ written }) => [written.file]).values()].flatMap(
    (own) => own.findLast(({ longhands }) => longhand in longhands) ?? [],
  );
  const [same, unread] = [winner.value, null].map((value) =>
    lasts.filter(({ longhands }) => longhands[longhand] === value),
  );
  // Two components may both have a `.root`. The rest of the rule tells them apart.
  const misfit = ({ written }: Option): number => {
    const own = Object.fromEntries(
      options
        .filter((other) => other.written.rule === written.rule)
        .flatMap(({ longhands }) => Object.entries(longhands)),
    );
    return Object.keys({ ...own, ...winner.declared }).filter(
      (name) => own[name] !== null && own[name] !== winner.declared[name],
    ).length;
  };
  const [best, next] = ((same?.length ? same : unread) ?? []).sort((a, b) => misfit(a) - misfit(b));
  return best && (!next || misfit(next) > misfit(best)) ? best.written : undefined;
}

/** The line to edit for a declaration: its own, or that of the variable of Sass which has the wrong value. */
export async function lineFor(
  files: StyleFiles,
  cascade: Cascade,
  written: Written,
  longhand: string,
  wanted: string | null | undefined,
): Promise<Source | undefined> {
  const names = [...written.value.matchAll(VARIABLE)].map(([, name = '']) => name);
  if (!names.length) return sourceOf(written);
  const valuesOf = async (values: string[], name = written.name): Promise<(string | null | undefined)[]> =>
    (await cascade.expand(values.map((value) => ({ name, value })))).map((longhands) => longhands[longhand]);
  // The variable behind this longhand is the one whose change changes it.
  const other = (value: string): string =>
    /^[\d.]+$/.test(value) ? '123' : /^[\d.]/.test(value) ? '123px' : '#010203';
  const definitions = names.flatMap((name) => definitionOf(files, name, written) ?? []);
  const changed = definitions.map((one) =>
    written.value.replace(VARIABLE, (whole, name) => (name === one.name ? other(withValues(files, one)) : whole)),
  );
  const [now, ...tried] = await valuesOf(
    [written.value, ...changed].map((value) => withValues(files, { ...written, value })),
  );
  const [behind, ...more] = definitions.filter((_, at) => tried[at] !== now);
  if (!now || more.length) return undefined;
  if (!behind) return sourceOf(written);
  // If another variable has the right value, this may be the wrong one, or have the wrong value.
  const isRightElsewhere = (
    await valuesOf(
      files.variables.map((one) => withValues(files, one)),
      longhand,
    )
  ).includes(wanted);
  if (isRightElsewhere) return wanted?.startsWith('#') ? sourceOf(written) : undefined;
  return behind.value.match(VARIABLE) ? undefined : sourceOf(behind);
}
