import type * as Parser from '@babel/parser';
import type { Node, Statement } from '@babel/types';
import { createRequire } from 'node:module';

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === 'string';
export const childrenOf = (node: Node): Node[] => Object.values(node).flat().filter(isNode);
export const nodesIn = (node: Node): Node[] => [node, ...childrenOf(node).flatMap(nodesIn)];

/** Such as `figma.connect`. A call has the name of what it calls. */
export function nameOf(node: Node): string {
  if (node.type === 'Identifier' || node.type === 'JSXIdentifier') return node.name;
  if (node.type === 'StringLiteral') return node.value;
  if (node.type === 'MemberExpression' || node.type === 'JSXMemberExpression')
    return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return node.type === 'CallExpression' ? nameOf(node.callee) : '';
}

/** Throws if it does not parse. */
export function parseScript(path: string, source: string): Statement[] {
  // Loaded late, since most runs and most stop hooks have no use for it.
  const { parse } = createRequire(import.meta.url)('@babel/parser') as typeof Parser;
  const plugins: Parser.ParserPlugin[] = ['typescript', 'decorators', ...(/ts$/.test(path) ? [] : (['jsx'] as const))];
  return parse(source, { sourceType: 'module', attachComment: false, plugins }).program.body;
}

/** An expression without the types around it. */
export const bare = (node: Node): Node =>
  /^TS(As|Satisfies|NonNull|Instantiation)Expression$/.test(node.type) &&
  'expression' in node &&
  isNode(node.expression)
    ? bare(node.expression)
    : node;

/** The value of a literal, or undefined for anything that would have to be run. */
export function literalOf(given: Node | null | undefined): string | number | boolean | undefined {
  const node = given && bare(given);
  if (node?.type === 'JSXExpressionContainer') return literalOf(node.expression);
  if (node?.type === 'TemplateLiteral') return node.expressions.length ? undefined : node.quasis[0]?.value.cooked;
  return node?.type === 'StringLiteral' || node?.type === 'NumericLiteral' || node?.type === 'BooleanLiteral'
    ? node.value
    : undefined;
}

/** The properties of an object literal, by name. */
export function propertiesOf(given: Node | null | undefined): Map<string, Node> {
  const node = given && bare(given);
  const own = node?.type === 'ObjectExpression' ? node.properties : [];
  return new Map(
    own.flatMap((one): [string, Node][] =>
      one.type === 'SpreadElement'
        ? []
        : [[String(literalOf(one.key) ?? nameOf(one.key)), one.type === 'ObjectProperty' ? one.value : one]],
    ),
  );
}
