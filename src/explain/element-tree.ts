import type { ElementFacts } from '../model/capture';

export interface ElementNode extends Omit<ElementFacts, 'parent'> {
  parent?: ElementNode;
  children: ElementNode[];
}

/** Returns every node; the first is the root. */
export function toNodes(elements: ElementFacts[]): ElementNode[] {
  const nodes: ElementNode[] = [];
  for (const element of elements) {
    const node: ElementNode = { ...element, parent: nodes[element.parent], children: [] };
    node.parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

export const quote = (text: string): string => `"${text.length > 40 ? `${text.slice(0, 39)}…` : text}"`;

const allText = (node: ElementNode): string[] => [...(node.text ? [node.text] : []), ...node.children.flatMap(allText)];

/** Such as `button.save "Save"`. A bare tag is placed by the nearest ancestor that has a name. */
export function nameOf(node: ElementNode): string {
  if (/[.#[]/.test(node.name)) return node.name;
  let named = node.parent;
  while (named && (!/[.#[]/.test(named.name) || named.name === 'div#storybook-root')) named = named.parent;
  return named ? `${named.name} ${node.name}` : node.name;
}

export function labelOf(node: ElementNode): string {
  const texts = allText(node);
  return texts.length === 1 && texts[0] ? `${nameOf(node)} ${quote(texts[0])}` : nameOf(node);
}

export function tokensAt(node: ElementNode | undefined): Record<string, string> {
  return node ? { ...tokensAt(node.parent), ...node.tokens } : {};
}

/** A length such as 8px is the value of many tokens, so one whose name suits the property comes first. */
const TOKEN_WORDS: [RegExp, RegExp][] = [
  [/radius/, /radi|round|corner/],
  [/padding|margin|gap/, /spac|gap|pad|gutter/],
  [/font-size/, /font|text/],
  [/weight/, /weight/],
  [/background/, /bg|background|surface|fill/],
  [/^color|text/, /text|fg|ink|foreground|on-/],
  [/border/, /border|line|stroke/],
];

function tokenWith(tokens: Record<string, string>, property: string, value: string): string | undefined {
  const names = Object.keys(tokens).filter((name) => tokens[name] === value);
  const words = TOKEN_WORDS.find(([properties]) => properties.test(property))?.[1];
  return names.find((name) => words?.test(name)) ?? (value.startsWith('#') ? names[0] : undefined);
}

/** Such as `background #2563eb → #1d4ed8 (should be var(--brand))`: the reference's value, then the candidate's. */
export function describeChange(
  property: string,
  wanted: string,
  found: string,
  tokens: Record<string, string>,
  tokensBefore: Record<string, string> = {},
): string {
  const change = `${property} ${wanted} → ${found}`;
  // Of a shorthand such as `1px solid #ccc`, only the part that changed can be a token.
  const [from, to] = [wanted.split(' '), found.split(' ')];
  const at = from.length === to.length ? from.findIndex((part, index) => part !== to[index]) : -1;
  const [right, wrong] = [from[at] ?? wanted, to[at] ?? found];

  const edited = Object.keys(tokensBefore).find((name) => tokensBefore[name] === right && tokens[name] === wrong);
  if (edited) return `${change} (${edited} was changed)`;
  const correct = tokenWith(tokens, property, right);
  if (correct) return `${change} (should be var(${correct}))`;
  const used = tokenWith(tokens, property, wrong);
  return used ? `${change} (${used} has the new value)` : change;
}
