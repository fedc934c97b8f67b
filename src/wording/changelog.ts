import type { ChangedDesign, ChangelogEntry, DesignChange } from '../model/design-change';
import { formatSize } from '../model/geometry';
import { groupBy } from '../model/group';
import { oneLine } from './escape';
import { quote, spokenProperty } from './notes';
import { count, listSome } from './words';

/** The rest are in `--json`. */
const MAX_LINES = 40;

function describe({ kind, layer, property = '', from = '', to = '', region }: DesignChange): string {
  const named = layer === undefined ? '' : `layer ${quote(layer)}`;
  const of = named && `${named}: `;
  switch (kind) {
    case 'style':
      return `${of}${spokenProperty(property)} ${from} → ${to}`;
    case 'text':
      return `words ${quote(from)} → ${quote(to)}`;
    case 'size':
      return `${of}size ${from} → ${to} px`;
    case 'move':
      return `${named} moved from ${from} to ${to}`;
    case 'added':
    case 'removed':
      return `${named} was ${kind}`;
    case 'pixels':
      if (named) return `${named} is drawn differently`;
      return region ? `changed in ${formatSize(region)} px at ${region.x},${region.y}` : 'exported at another scale';
    case 'new':
      return 'new';
    case 'gone':
      return 'removed';
    case 'variable':
      return `${layer} in ${property}: ${from} → ${to}`;
  }
}

const FEW_VARIANTS = 2;

function whereIn(variants: string[]): string {
  if (variants.length > FEW_VARIANTS) return `, in ${count(variants.length, 'variant')}`;
  return variants.length ? `, in ${listSome(variants.map((name) => `[${name}]`))}` : '';
}

/** Groups equal changes of one component, the widest first. */
export function changelogOf(designs: ChangedDesign[]): ChangelogEntry[] {
  const named = designs.map(({ component, link, ...rest }) => {
    const hasNamesake = designs.some((other) => other.component === component && other.link !== link);
    return { ...rest, link, component: hasNamesake ? `${component} (node ${link?.split('node-id=')[1]})` : component };
  });
  const all = named.flatMap((design) => design.changes.map((change) => ({ design, change })));
  const causes = groupBy(all, ({ design, change }) => [
    JSON.stringify([design.component, design.link, describe(change)]),
  ]);
  return [...causes.values()]
    .map((members): ChangelogEntry => {
      const [{ design, change }] = members;
      const variants = [...new Set(members.flatMap((one) => one.design.variant ?? []))].sort();
      const stories = [...new Set(members.flatMap((one) => one.design.stories))].sort();
      const text = `${design.component}: ${describe(change)}${whereIn(variants)}; ${count(stories.length, 'story', 'stories')}`;
      return { ...change, component: design.component, variants, stories, text: oneLine(text) };
    })
    .sort(
      (a, b) =>
        b.stories.length - a.stories.length ||
        b.variants.length - a.variants.length ||
        a.text.localeCompare(b.text, 'en'),
    );
}

export function changelogLines(entries: ChangelogEntry[]): string[] {
  const rest = entries.length - MAX_LINES;
  return [
    ...entries.slice(0, MAX_LINES).map(({ text }) => text),
    ...(rest > 0 ? [`… and ${rest} more with --json`] : []),
  ];
}
