import { groupBy } from '../../model/group';
import { fittingVariants, valuesIn, type Wish } from '../../plan/sets/fit';

export interface Nameable {
  id: string;
  /** The story's title, such as `Forms/Button`; for a route or a native screen, its id. */
  title: string;
  name: string;
  mode?: string;
  state?: string;
  /** Its mode need not be named. */
  firstMode: boolean;
  /** What picks its variant of a component set. */
  wish?: Wish;
}

export interface NameMatch {
  file: string;
  ids: string[];
  /** It is the design of each of them, and they are not alternatives. */
  servesAll?: boolean;
  /** It names only their component, so they are offered and none is taken. */
  isGuess?: boolean;
}

/** Words that say nothing: Figma names every variant property, and a story only what is special. */
const FILLER = new Set(['default', 'rest', 'enabled']);

const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/\p{Diacritic}/gu, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];

/** Two keys for a name: its words in any order, and its letters without any breaks. */
function keysOf(...parts: (string | undefined)[]): string[] {
  const words = parts.flatMap((part) => wordsOf(part ?? '')).filter((word) => !FILLER.has(word));
  return [words.toSorted().join(' '), words.join('')];
}

/** Of `Size=Large, Disabled=True, Icon=False`, keeps `Large Disabled`. */
function variantWords(layer: string): string {
  return layer
    .split(',')
    .map((part) => {
      const [property = '', value] = part.split('=').map((side) => side.trim());
      return value === undefined || /^(true|yes|on)$/i.test(value)
        ? property
        : /^(false|no|off|none)$/i.test(value)
          ? ''
          : value;
    })
    .join(' ');
}

export const withoutScale = (file: string): string => file.replace(/\.\w+$/, '').replace(/@[\d.]+[xwh]$/i, '');

/** For each file, given as a path with slashes, the rungs that its name can mean. */
export function matchNames(files: string[], rungs: Nameable[]): NameMatch[] {
  const componentOf = ({ title }: Nameable): string => title.split('/').at(-1) ?? title;
  const byName = new Map<string, Set<Nameable>>();
  for (const rung of rungs)
    for (const mode of rung.firstMode ? [rung.mode, undefined] : [rung.mode])
      for (const prefix of [undefined, componentOf(rung), rung.title])
        for (const key of keysOf(prefix, rung.name, mode, rung.state))
          byName.set(key, (byName.get(key) ?? new Set<Nameable>()).add(rung));
  const squashed = (text: string): string => wordsOf(text).join('');
  const components = new Set(rungs.map((rung) => squashed(componentOf(rung))));

  const folderOf = (file: string): string | undefined =>
    file
      .split('/')
      .slice(0, -1)
      .map(squashed)
      .findLast((folder) => components.has(folder));
  const layerOf = (file: string): string => withoutScale(file).split('/').at(-1) ?? '';
  // The exports of one component's variants are a set, and each rung picks from it as it would from a synced one.
  const sets = groupBy(files, (file) =>
    valuesIn(layerOf(file)).size ? [folderOf(file) ?? (components.size === 1 ? [...components] : [])].flat() : [],
  );
  const picked = rungs.flatMap((rung) => {
    const variants = [...new Set(sets.get(squashed(componentOf(rung)))?.map(layerOf))].map((name) => ({ name }));
    const [only, ...others] = rung.wish ? fittingVariants(variants, {}, rung.wish) : [];
    return only && !others.length ? [{ rung, name: only.name }] : [];
  });

  const byNames = files.map((file): NameMatch => {
    const [layer = '', ...folders] = withoutScale(file).split('/').reverse();
    const exact = rungs.filter(({ id }) => id === layer);
    const named = [...new Set(keysOf(variantWords(layer)).flatMap((key) => [...(byName.get(key) ?? [])]))];
    // A folder that names a component rules out all others; further folders only break ties.
    const component = folders.map(squashed).find((folder) => components.has(folder));
    const fitting = component ? named.filter((rung) => squashed(componentOf(rung)) === component) : named;
    const depth = ({ title }: Nameable): number =>
      title.split('/').filter((segment) => folders.map(squashed).includes(squashed(segment))).length;
    const best = fitting.filter((rung) => depth(rung) === Math.max(...fitting.map(depth)));
    const ids = (exact.length ? exact : best).map(({ id }) => id);
    const family = rungs.filter((rung) => squashed(componentOf(rung)) === squashed(layer));
    return ids.length || !family.length ? { file, ids } : { file, ids: family.map(({ id }) => id), isGuess: true };
  });
  // A story that is named after a variant says more than the defaults of its args.
  const named = new Set(byNames.flatMap(({ ids, isGuess }) => (ids.length === 1 && !isGuess ? ids : [])));
  return byNames.map((match) => {
    const inSet = picked.filter(
      ({ rung, name }) => name === layerOf(match.file) && sets.get(squashed(componentOf(rung)))?.includes(match.file),
    );
    const ids = inSet.map(({ rung }) => rung.id).filter((id) => !named.has(id));
    return ids.length
      ? { file: match.file, ids: [...(match.ids.length === 1 ? match.ids : []), ...ids], servesAll: true }
      : match;
  });
}

/**
 * Of the rungs of one story, the one whose mode and state a file names, as "Card dark.png" does. Its other words must
 * be of the story's title or name, unless it `isAlone`, and so was meant for this story whatever it is called.
 */
export function matchOnStory(file: string, rungs: Nameable[], isAlone: boolean): string | undefined {
  const words = wordsOf(variantWords(withoutScale(file))).filter((word) => !FILLER.has(word));
  const fits = rungs.flatMap(({ id, title, name, mode = '', state = '', firstMode }) => {
    const isNamed = (text: string): boolean => wordsOf(text).every((word) => words.includes(word));
    const named = wordsOf(`${isNamed(mode) ? mode : ''} ${state}`);
    const isOwn = words.every((word) => [...named, ...wordsOf(`${title} ${name}`)].includes(word));
    const saysEnough = isAlone ? named.length > 0 : isOwn && words.length > 0;
    return saysEnough && (firstMode || isNamed(mode)) && isNamed(state) ? [{ id, weight: named.length }] : [];
  });
  const [best, next] = fits.sort((a, b) => b.weight - a.weight);
  return best && best.weight !== next?.weight ? best.id : undefined;
}
