import type { Cascade, Longhands, Matched, Winner } from '../../capture/cascade';
import type { Source } from '../../model/change';
import { groupBy } from '../../model/group';
import { conditionKey, fileMarkOf, normalised, resolved, scopeOf } from './selectors';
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

/** The written declarations that a rule of the page can have been built from. */
async function optionsFor(files: StyleFiles, cascade: Cascade, rule: Matched): Promise<Option[]> {
  const condition = conditionKey(rule.conditions);
  const near = resolved(rule.selectors).flatMap((selector) =>
    files.under(normalised(selector)).filter(({ scope }) => scope === (scopeOf(selector) ?? scope)),
  );
  const all = [...new Set(near)].filter((one) =>
    one.condition === undefined ? !!condition : one.condition === condition,
  );
  const expanded = await cascade.expand(
    all.map((written) => ({ name: written.name, value: withValues(files, written) })),
  );
  return all.map((written, at) => ({ written, longhands: expanded[at] ?? {} }));
}

/** In how many longhands some written declarations differ from a rule of the page. */
function misfitOf(options: Option[], { declared }: Matched): number {
  const own = Object.fromEntries(options.flatMap(({ longhands }) => Object.entries(longhands)));
  return Object.keys({ ...own, ...declared }).filter((name) => own[name] !== null && own[name] !== declared[name])
    .length;
}

const markOf = ({ selectors }: Matched): string | undefined => fileMarkOf(selectors.flat().join());

/** The one written declaration that a winner was built from. Undefined if there is none, or if several could be. */
export async function findWritten(
  files: StyleFiles,
  cascade: Cascade,
  winner: Winner,
  longhand: string,
): Promise<Written | undefined> {
  const options = await optionsFor(files, cascade, winner);
  // An `@import` can put a whole file into a layer, so the page may have more of them around a declaration than its file.
  const isInLayer = ({ layers }: Written): boolean =>
    layers.every((name, at) => name === winner.layers.at(at - layers.length));
  const rivals = options.filter(
    ({ written, longhands }) => longhand in longhands && written.important === winner.important && isInLayer(written),
  );
  // Of each file, the last one wins, unless Sass works out which of them applies.
  const lasts = [...groupBy(rivals, ({ written }) => [written.file]).values()].flatMap((all) => {
    const own = all.filter(({ written }) => all.every((other) => other.written.layers.length <= written.layers.length));
    return own.some(({ written }) => written.condition === undefined) ? own : own.slice(-1);
  });
  const [same, unread] = [winner.value, null].map((value) =>
    lasts.filter(({ longhands }) => longhands[longhand] === value),
  );
  // Two components may both have a `.root`. The rest of the rule tells them apart, and the other rules of its file.
  const mark = markOf(winner);
  const siblings = await Promise.all(
    winner.around
      .filter((rule) => mark && markOf(rule) === mark)
      .map(async (rule) => ({ rule, written: await optionsFor(files, cascade, rule) })),
  );
  const misfit = ({ written: { rule, file } }: Option): number =>
    siblings.reduce(
      (sum, sibling) =>
        sum +
        misfitOf(
          sibling.written.filter(({ written }) => written.file === file),
          sibling.rule,
        ),
      misfitOf(
        options.filter(({ written }) => written.rule === rule),
        winner,
      ),
    );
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
  // If one beside it has the right value, this may be the wrong variable, or have the wrong value. So may an alias.
  const beside = files.variables.filter(({ file }) => file === behind.file).map((one) => withValues(files, one));
  const isInDoubt = (await valuesOf(beside, longhand)).includes(wanted) || behind.value.match(VARIABLE);
  return isInDoubt ? undefined : sourceOf(behind);
}
