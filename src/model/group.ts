/** Like Map.groupBy, which Node 20 lacks, except that an item can have several keys. */
export function groupBy<Item, Key>(items: Iterable<Item>, keysOf: (item: Item) => Key[]): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items)
    for (const key of new Set(keysOf(item))) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}
