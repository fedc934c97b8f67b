import type { LivePage } from '../../capture/capturer';
import { subjectOf } from '../../explain/element-names';
import type { ElementNode } from '../../model/element-tree';
import { groupBy } from '../../model/group';
import type { Patch } from '../../model/known';
import type { Override } from '../../model/shape';
import { withoutSpaces } from '../../model/text';

/** CSS pixels by which a size that follows from text can differ between two systems. */
const SIZE_SLACK = 1;

type Named = ReturnType<typeof subjectOf> & { node: ElementNode };

const tagOf = (element: string): string => /([\w-]+)(?:[.#[]\S*)?$/.exec(element)?.[1] ?? '';

const keyOf = ({ element, label }: Pick<Patch, 'element' | 'label'>): string =>
  JSON.stringify([element, label && withoutSpaces(label)]);

/** The elements of a page, by the names that patches know them by. */
export class Names {
  readonly all: Named[];
  private readonly alike: Map<string, Named[]>;

  constructor(nodes: ElementNode[]) {
    this.all = nodes.map((node) => ({ ...subjectOf(node), node }));
    this.alike = groupBy(this.all, (named) => [keyOf(named)]);
  }

  private like(named: Pick<Patch, 'element' | 'label'>): Named[] {
    return this.alike.get(keyOf(named)) ?? [];
  }

  addressOf(index: number): Pick<Patch, 'element' | 'label' | 'nth'> {
    const named = this.all[index];
    if (!named) return { element: '' };
    return { element: named.element, label: named.label, nth: this.like(named).indexOf(named) || undefined };
  }

  /** The elements that a patch may be for, the likeliest first: its class or its words may have been edited. */
  candidatesFor(patch: Patch): ElementNode[] {
    const same = this.like(patch);
    const similar = this.all.filter(
      ({ element, label }) =>
        element === patch.element || (!!label && label === patch.label && tagOf(element) === tagOf(patch.element)),
    );
    return [...new Set([...same.slice(patch.nth ?? 0), ...same, ...similar])].map(({ node }) => node);
  }
}

/** Writes overrides down so that they can be applied to a later render. */
export async function patchesOf(live: LivePage, names: Names, lists: Override[][]): Promise<Patch[][]> {
  const values = lists.some(({ length }) => length) ? await live.valuesOf(lists.flat()) : [];
  let at = 0;
  return lists.map((overrides) =>
    overrides.map(({ element, pseudo, styles }) => ({
      ...names.addressOf(element),
      pseudo,
      reference: styles,
      built: values[at++] ?? {},
    })),
  );
}

/** For each patch, the overrides for those of its elements that still have the values which were agreed. */
export async function overridesFor(
  live: LivePage,
  wanted: { patch: Patch; among: ElementNode[] }[],
): Promise<Override[][]> {
  const lists = wanted.map(({ patch: { pseudo, reference }, among }) =>
    among.map(({ index }) => ({ element: index, pseudo, styles: reference })),
  );
  const values = lists.some(({ length }) => length) ? await live.valuesOf(lists.flat()) : [];
  const isSame = (property: string, a: string, b = ''): boolean =>
    a === b || (/^(width|height)$/.test(property) && Math.abs(parseFloat(a) - parseFloat(b)) <= SIZE_SLACK);
  let at = 0;
  return lists.map((overrides, list) =>
    overrides.filter(() =>
      Object.entries(values[at++] ?? {}).every(([name, value]) => isSame(name, value, wanted[list]?.patch.built[name])),
    ),
  );
}
