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

/** What a script imports and exports. Undefined for any other file, and for one that does not parse. */
export function outlineModule(path: string, source: string): ModuleOutline | undefined {
  if (!/\.m?[jt]sx?$/.test(path)) return undefined;
  let body: Statement[];
  try {
    body = parseScript(path, source);
  } catch {
    return undefined;
  }
  const own = new Set(body.flatMap(declaredBy));
  return {
    links: body.flatMap(linksIn),
    exports: body.flatMap(exportedBy),
    onlyReexports: body.every(
      (one) => ('source' in one && one.source) || ('exportKind' in one && one.exportKind === 'type'),
    ),
    hasEffects: body.some((one) => hasEffects(one, own)),
  };
}
