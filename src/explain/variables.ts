import type { LivePage } from '../capture/capturer';
import type { LayerResult } from '../compare/layers/compare-layers';
import type { ElementNode } from '../model/element-tree';
import { groupBy } from '../model/group';
import type { Layer } from '../model/layer';
import { tokenOf, type Variable, type Variables } from '../model/variables';
import type { Finding } from '../model/verdict';
import { count } from '../wording/words';
import { nameOf, tokensAt } from './element-names';
import { computedFor } from './tokens';

const MAX_FINDINGS = 12;

const SIDES: Record<string, string> = {
  padding: 'padding-left',
  'padding-inline': 'padding-left',
  'padding-block': 'padding-top',
};

/** The variable behind a layer's value of a property. `from` tells the runs of a text apart. */
export function variableBehind(
  { bound = {}, runs }: Layer,
  property: string,
  from: string | null | undefined,
  variables: Variables,
): Variable | undefined {
  if (property === 'color') return variables[runs?.find(({ font }) => font.colour === from)?.bound?.color ?? ''];
  const key = /^(border|outline)(-(top|right|bottom|left))?(-color)?$/.test(property)
    ? 'border-color'
    : (SIDES[property] ?? property);
  return variables[bound[key] ?? ''];
}

/** A text of several colours does not say which of them an element has. */
const bindingsOf = ({ bound, runs = [] }: Layer): [string, string][] =>
  Object.entries({ ...bound, ...(new Set(runs.map((run) => run.bound?.color)).size === 1 && runs[0]?.bound) });

/** The values that are right now, and would not follow a change of the design's token. */
export async function tokenMismatches(
  { pairs, changes }: LayerResult,
  variables: Variables,
  nodes: ElementNode[],
  live: LivePage,
): Promise<Finding[]> {
  const wrong = new Set(
    changes.map(({ layer, property, from }) => layer && variableBehind(layer, property ?? '', from, variables)),
  );
  const asked = [...groupBy(pairs, ({ layer }) => [layer])].flatMap(([layer, own]) =>
    bindingsOf(layer).flatMap(([property, id]) => {
      const [variable, node] = [variables[id], nodes[own[0].shape.element]];
      const token = variable && node && tokenOf(variable, Object.keys(tokensAt(node)));
      if (!token || !node || wrong.has(variable)) return [];
      const targets = [
        ...new Map(own.map(({ shape: { element, pseudo } }) => [`${element}${pseudo}`, { element, pseudo }])).values(),
      ];
      return [{ property, token, node, targets }];
    }),
  );
  const answers = asked.length
    ? await live.followTokens(
        asked.map(({ property, token, targets }) => ({ token, targets, properties: computedFor(property) })),
      )
    : [];
  const loose = groupBy(
    asked.filter((_, at) => answers[at] === 'no'),
    ({ property, token }) => [property.replace(/^padding-.*/, 'padding') + token],
  );
  return [...loose.values()].slice(0, MAX_FINDINGS).map((all) => {
    const [{ node, property, token }] = all;
    const others = new Set(all.map((one) => one.node)).size - 1;
    const text = `${nameOf(node)}: ${property} has the right value, but not from var(${token}), which the design is bound to`;
    return {
      rule: 'token-mismatch',
      severity: 'warn',
      text: others ? `${text}, as in ${count(others, 'other element')}` : text,
    };
  });
}
