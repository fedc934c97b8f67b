import type { DesignChange } from '../../model/design-change';
import type { Collection, Variable } from '../../model/variables';

const valueIn = (variable: Variable | undefined, mode: string): string => {
  const alias = variable?.aliases?.[mode];
  return alias ? `{${alias.name}}` : String(variable?.values[mode] ?? 'none');
};

/** Each variable's changes, by its id. A variable or a mode that is new is no change: no design had a value from it. */
export function changedVariables(before: Collection, after: Collection): Map<string, DesignChange[]> {
  const byName = new Map(Object.values(after.variables).map((variable) => [variable.name, variable]));
  const all = Object.entries(before.variables).map(([id, old]): [string, DesignChange[]] => {
    const now = after.variables[id] ?? byName.get(old.name);
    const changes = Object.keys({ ...old.values, ...old.aliases }).map((mode): DesignChange => ({
      kind: 'variable',
      layer: (now ?? old).name,
      property: mode,
      from: valueIn(old, mode),
      to: valueIn(now, mode),
    }));
    return [id, changes.filter(({ from, to }) => from !== to)];
  });
  return new Map(all.filter(([, changes]) => changes.length));
}

/** The ids of a variable and of all that are aliases of it, through any others. */
export function withAliasesOf(id: string, name: string, collections: Collection[]): Set<string> {
  const all = collections.flatMap(({ variables }) => Object.entries(variables));
  const names = new Set([name]);
  const ids = new Set([id]);
  for (const target of names)
    for (const [own, variable] of all)
      if (Object.values(variable.aliases ?? {}).some((alias) => alias.name === target)) {
        ids.add(own);
        names.add(variable.name);
      }
  return ids;
}
