import type { Declared } from '../page/declarations';
import type { Tab } from './browser/tab';

export type Longhands = Record<string, string | null>;

/** A rule of the page that matches an element. */
export interface Matched {
  /** The selector of each rule that it is nested in, the outermost first, and those of its own that match. */
  selectors: string[][];
  /** The conditions of the `@media`, `@container` and `@supports` rules around it. */
  conditions: string[];
  /** The names of its cascade layers, the outermost first. */
  layers: string[];
  declared: Longhands;
}

/** The rule that gives an element its value. */
export interface Winner extends Matched {
  value: string | null;
  important: boolean;
  /** The other rules of the element and of its ancestors. */
  around: Matched[];
}

export interface Cascade {
  expand(declarations: Declared[]): Promise<Longhands[]>;
  read(target: Target, longhands: string[]): Promise<{ classes: string[]; values: string[] }>;
  /** Undefined where it is the browser's own, or an inline style. */
  winnerOf(target: Target, longhand: string): Promise<Winner | undefined>;
}

interface Target {
  element: number;
  pseudo?: string;
}

interface Rule extends Omit<Matched, 'declared'> {
  isAuthors: boolean;
  declarations: (Declared & { important?: boolean })[];
}

const INHERITED = /^(--|color$|font-|line-height|letter-spacing|text-(align|transform|shadow)|fill$|stroke)/;

/** A placeholder is an element of the field's own shadow tree, and the field's rules do not list its rules. */
async function placeholderIn({ session }: Tab, nodeId: number): Promise<number | undefined> {
  const { node } = await session.send('DOM.describeNode', { nodeId, depth: -1, pierce: true });
  const within = (one: typeof node): (typeof node)[] => [
    one,
    ...[...(one.shadowRoots ?? []), ...(one.children ?? [])].flatMap(within),
  ];
  const placeholder = within(node).find(({ attributes }) => attributes?.includes('-webkit-input-placeholder'));
  if (!placeholder) return undefined;
  const backendNodeIds = [placeholder.backendNodeId];
  return (await session.send('DOM.pushNodesByBackendIdsToFrontend', { backendNodeIds })).nodeIds[0];
}

/** For the element and each of its ancestors, the rules that match, the weakest first. */
async function rulesOf(tab: Tab, { element, pseudo }: Target): Promise<Rule[][]> {
  const { session } = tab;
  const { result } = await session.send('Runtime.evaluate', { expression: `__designGate.elementAt(${element})` });
  if (!result.objectId) return [];
  const { nodeId: host } = await session.send('DOM.requestNode', { objectId: result.objectId });
  const nodeId = pseudo === '::placeholder' ? await placeholderIn(tab, host) : host;
  if (!nodeId) return [];
  const matched = await session.send('CSS.getMatchedStylesForNode', { nodeId });
  const own = matched.pseudoElements?.find(({ pseudoType }) => `::${pseudoType}` === pseudo);
  const levels = [
    ...(own ? [{ matchedCSSRules: own.matches, inlineStyle: undefined }] : []),
    matched,
    ...(matched.inherited ?? []),
  ];
  return levels.map(({ matchedCSSRules = [], inlineStyle }) => {
    const rules = matchedCSSRules.map(({ rule, matchingSelectors }) => ({
      style: rule.style,
      isAuthors: rule.origin === 'regular',
      selectors: [
        ...(rule.nestingSelectors ?? []).toReversed().map((outer) => [outer]),
        matchingSelectors.flatMap((at) => rule.selectorList.selectors[at]?.text ?? []),
      ],
      conditions: [...(rule.media ?? []), ...(rule.containerQueries ?? []), ...(rule.supports ?? [])].map(
        ({ text }) => text,
      ),
      layers: (rule.layers ?? []).toReversed().flatMap(({ text }) => text.split('.')),
    }));
    const inline = inlineStyle
      ? [{ style: inlineStyle, isAuthors: false, selectors: [], conditions: [], layers: [] }]
      : [];
    return [...rules, ...inline].map(({ style: { cssProperties }, ...rule }) => {
      // What was written has a place in the text. The browser lists its longhands after it.
      const written = cssProperties.some(({ range }) => range)
        ? cssProperties.filter(({ range }) => range)
        : cssProperties;
      const declarations = written
        .filter(({ disabled, parsedOk }) => !disabled && parsedOk !== false)
        .map(({ name, value, important }) => ({ name, important, value: value.replace(/\s*!\s*important\s*$/, '') }));
      return { ...rule, declarations };
    });
  });
}

/** Asks the browser which declarations win. Its style agent is on only meanwhile, as that slows every change of the page. */
export async function withCascade<Result>(tab: Tab, work: (cascade: Cascade) => Promise<Result>): Promise<Result> {
  const { session } = tab;
  await tab.call('tryStyles', []);
  let enabled: Promise<unknown> | undefined;
  const known = new Map<string, { rule: Rule; important?: boolean; longhands: Longhands }[][]>();
  const declarationsOf = async (target: Target): Promise<NonNullable<ReturnType<typeof known.get>>> => {
    await (enabled ??= Promise.all([
      session.send('DOM.enable'),
      session.send('CSS.enable'),
      session.send('DOM.getDocument', { depth: 0 }),
    ]));
    const levels = await rulesOf(tab, target);
    const expanded = await tab.call(
      'expandAll',
      levels.flat().flatMap(({ declarations }) => declarations),
    );
    let at = 0;
    return levels.map((rules) =>
      rules.flatMap((rule) =>
        rule.declarations.map(({ important }) => ({ rule, important, longhands: expanded[at++] ?? {} })),
      ),
    );
  };
  const winnerOf: Cascade['winnerOf'] = async (target, longhand) => {
    if (!target.pseudo && (await tab.call('isInline', { element: target.element, longhand }))) return undefined;
    const key = `${target.element}${target.pseudo}`;
    const levels = known.get(key) ?? (await declarationsOf(target));
    known.set(key, levels);
    for (const level of levels) {
      const rivals = level.filter(({ longhands }) => longhand in longhands);
      // Among important declarations the order of layers is the reverse, so the first layer wins.
      const important = rivals.filter((one) => one.important);
      const best =
        important.findLast(({ rule }) => rule.layers.join() === important[0]?.rule.layers.join()) ?? rivals.at(-1);
      const value = best?.longhands[longhand] ?? null;
      if (best ? value === 'inherit' : INHERITED.test(longhand)) continue;
      if (!best?.rule.isAuthors) return undefined;
      const all = levels.flat();
      const matched = (rule: Rule): Matched => ({
        selectors: rule.selectors,
        conditions: rule.conditions,
        layers: rule.layers,
        declared: Object.fromEntries(
          all.filter((one) => one.rule === rule).flatMap(({ longhands }) => Object.entries(longhands)),
        ),
      });
      const others = [...new Set(all.map(({ rule }) => rule))].filter((rule) => rule.isAuthors && rule !== best.rule);
      return { ...matched(best.rule), value, important: !!best.important, around: others.map(matched) };
    }
    return undefined;
  };
  try {
    return await work({
      winnerOf,
      expand: (declarations) => tab.call('expandAll', declarations),
      read: (target, longhands) => tab.call('readElement', { ...target, longhands }),
    });
  } finally {
    if (enabled) await Promise.all([session.send('CSS.disable'), session.send('DOM.disable')]);
  }
}
