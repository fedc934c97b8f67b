import type { Node, Statement } from '@babel/types';
import { childrenOf, nameOf, parseScript } from '../script';

/** Stands for a whole module, as in `import * as`. */
export const ALL = '*';

/** One name that a module takes from another. A bare import takes none. */
export interface Link {
  from: string;
  name?: string;
  /** The name under which it is passed on, if this is a re-export. */
  as?: string;
}

export interface ModuleOutline {
  links: Link[];
  /** The names that it exports of its own. */
  exports: string[];
  onlyReexports: boolean;
  /** Loading it may do more than define its exports. */
  hasEffects: boolean;
}

/** Calls that build a value and change nothing else. Any other call at the top level may. */
const PURE_CALL =
  /^(React\.)?(forwardRef|memo|lazy|createContext)$|^(styled|css|keyframes|cva|tv|clsx|defineComponent|Symbol|Map|Set|WeakMap|Intl)(\.|$)|^Object\.(freeze|keys|values|entries|assign)$/;
const FUNCTION = /^(FunctionDeclaration|(Arrow)?FunctionExpression|(Class|ClassPrivate|Object)Method)$/;

function hasEffects(node: Node, own: Set<string>): boolean {
  if (FUNCTION.test(node.type)) return false;
  const isOwn = (target: Node): boolean => own.has(nameOf(target).split('.')[0] ?? '');
  if (node.type === 'AssignmentExpression') return !isOwn(node.left) || hasEffects(node.right, own);
  if (node.type === 'ExpressionStatement' && node.expression.type !== 'AssignmentExpression') return true;
  const callee = 'callee' in node ? node.callee : 'tag' in node ? node.tag : undefined;
  if (node.type === 'Decorator' || (callee && !PURE_CALL.test(nameOf(callee)))) return true;
  return childrenOf(node).some((child) => hasEffects(child, own));
}

const boundIn = (pattern: Node): string[] =>
  pattern.type === 'Identifier' ? [pattern.name] : childrenOf(pattern).flatMap(boundIn);

function declaredBy(node: Node): string[] {
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => boundIn(id));
  if ('declaration' in node && node.declaration) return declaredBy(node.declaration);
  return 'id' in node && node.id ? [nameOf(node.id)] : [];
}

function exportedBy(statement: Statement): string[] {
  if (statement.type === 'ExportDefaultDeclaration') return ['default'];
  if (statement.type !== 'ExportNamedDeclaration' || statement.source) return [];
  return [...declaredBy(statement), ...statement.specifiers.map(({ exported }) => nameOf(exported))];
}

function linksIn(node: Node): Link[] {
  if (('importKind' in node && node.importKind === 'type') || ('exportKind' in node && node.exportKind === 'type'))
    return [];
  if (node.type === 'ExportAllDeclaration') return [{ from: node.source.value, name: ALL, as: ALL }];
  if (node.type === 'ExportNamedDeclaration' && node.source) {
    const from = node.source.value;
    return node.specifiers.map((one) => ({
      from,
      name: 'local' in one ? nameOf(one.local) : ALL,
      as: nameOf(one.exported),
    }));
  }
  if (node.type === 'ImportDeclaration') {
    const from = node.source.value;
    const names = node.specifiers.map((one) =>
      'imported' in one ? nameOf(one.imported) : one.type === 'ImportDefaultSpecifier' ? 'default' : ALL,
    );
    return [{ from }, ...names.map((name) => ({ from, name }))];
  }
  const isLoad =
    node.type === 'CallExpression' && (node.callee.type === 'Import' || /^require\b|\.glob$/.test(nameOf(node.callee)));
  if (!isLoad) return childrenOf(node).flatMap(linksIn);
  const [target] = node.arguments;
  return [{ from: target?.type === 'StringLiteral' && !target.value.includes('*') ? target.value : ALL, name: ALL }];
}

/** The names that a module imports, each with where it comes from. */
function importsOf(body: Statement[]): Map<string, Link> {
  return new Map(
    body.flatMap((one) =>
      one.type === 'ImportDeclaration'
        ? one.specifiers.flatMap(({ local }, at): [string, Link][] => {
            const link = linksIn(one)[at + 1];
            return link ? [[local.name, link]] : [];
          })
        : [],
    ),
  );
}

/** `import A from './a'; export { A }` says the same as `export { default as A } from './a'`. */
function passedOn(statement: Statement, imports: Map<string, Link>): Link[] | undefined {
  if (statement.type !== 'ExportNamedDeclaration' || statement.source || statement.declaration) return undefined;
  const links = statement.specifiers.flatMap((one) => {
    const link = 'local' in one && imports.get(nameOf(one.local));
    return link ? [{ ...link, as: nameOf(one.exported) }] : [];
  });
  return links.length === statement.specifiers.length ? links : undefined;
}

/** What a script imports and exports. Undefined if it does not parse. */
export function outlineScript(path: string, source: string): ModuleOutline | undefined {
  let body: Statement[];
  try {
    body = parseScript(path, source);
  } catch {
    return undefined;
  }
  const [own, imports] = [new Set(body.flatMap(declaredBy)), importsOf(body)];
  const onlyReexports = body.every(
    (one) =>
      ('source' in one && one.source) || ('exportKind' in one && one.exportKind === 'type') || passedOn(one, imports),
  );
  return {
    links: body.flatMap((one) => (onlyReexports && passedOn(one, imports)) || linksIn(one)),
    exports: onlyReexports ? [] : body.flatMap(exportedBy),
    onlyReexports,
    hasEffects: body.some((one) => hasEffects(one, own)),
  };
}
