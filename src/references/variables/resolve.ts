// Which variable an id or an alias means, and what its value is while each collection is in a mode of its own.
import { wordsIn, type Alias, type Collection, type Variable } from '../../model/variables';

export type Value = Variable['values'][string];

/** A variable in its collection. */
export interface Held {
  collection: Collection;
  id: string;
  variable: Variable;
}

/** Figma allows no cycle, but collections that were exported at different times can make one. */
const MAX_ALIASES = 32;

/** The key of a variable that a file takes from a library. It is the same in every file. */
export const libraryKeyOf = (id: string): string | undefined => /^VariableID:(\w+)\//.exec(id)?.[1];

const modesIn = ({ values, aliases }: Variable): string[] => Object.keys({ ...values, ...aliases });
export const modesOf = ({ variables }: Collection): string[] => [...new Set(Object.values(variables).flatMap(modesIn))];

/** A zip cannot have the slash of "primitives/color" in its name, and may keep only what follows it. */
const isCalled = ({ name }: Collection, called: string): boolean =>
  [called, called.replace(/.*\//, '')].some((one) => wordsIn(one).join() === wordsIn(name).join());

/** All imported collections. */
export class Collections {
  private readonly byId = new Map<string, Held[]>();
  private readonly byName = new Map<string, Held[]>();
  private readonly byKey = new Map<string, Held[]>();
  private readonly modes: Map<Collection, string[]>;

  constructor(readonly all: Collection[]) {
    this.modes = new Map(all.map((collection) => [collection, modesOf(collection)]));
    const held = all.flatMap((collection) =>
      Object.entries(collection.variables).map(([id, variable]) => ({ collection, id, variable })),
    );
    for (const one of held) {
      this.byId.set(one.id, [...(this.byId.get(one.id) ?? []), one]);
      this.byName.set(one.variable.name, [...(this.byName.get(one.variable.name) ?? []), one]);
      const key = libraryKeyOf(one.id);
      if (key) this.byKey.set(key, [one]);
    }
    // An alias into a library is the one place in an export that gives both the key and the name of a variable.
    for (const one of held)
      for (const [mode, { key }] of Object.entries(one.variable.aliases ?? {})) {
        const target = key && this.targetOf(one, mode);
        if (target) this.byKey.set(key, [target]);
      }
  }

  modesOf(collection: Collection): string[] {
    return this.modes.get(collection) ?? [];
  }

  /** The variables that a layer's id can mean. Ids are unique only within one Figma file. */
  withId(id: string): Held[] {
    return this.byId.get(id) ?? this.byKey.get(libraryKeyOf(id) ?? '') ?? [];
  }

  /** Undefined if the variable is no alias in that mode, or if its target was not imported. */
  targetOf({ collection, variable }: Held, mode: string): Held | undefined {
    const alias: Alias | undefined = variable.aliases?.[mode];
    const namesakes = this.byName.get(alias?.name ?? '') ?? [];
    const own = namesakes.find((one) => one.collection === collection);
    const called = alias?.collection;
    if (!alias || (own && called === undefined)) return alias && own;
    const others = namesakes.filter((one) => one !== own && !one.collection.extends);
    const named = others.filter((one) => called === undefined || isCalled(one.collection, called));
    // Loose files do not say their collection's name. The value that was exported with the alias must then bear it out.
    const likely = others.filter((one) => Object.values(one.variable.values).includes(variable.values[mode] ?? ''));
    const [only, ...more] = named.length ? named : likely;
    return more.length ? undefined : only;
  }

  /**
   * The values that a variable can have, with undefined for one that cannot be resolved. `view` says which modes each
   * collection may be in.
   */
  valuesOf(given: Held, view: View, depth = 0): (Value | undefined)[] {
    const held = view.inForce?.(given) ?? given;
    const modes = view.modesOf(held.collection);
    if (!modes.length || depth > MAX_ALIASES) return [undefined];
    return modes.flatMap((mode) => {
      if (!held.variable.aliases?.[mode]) return [held.variable.values[mode]];
      const target = this.targetOf(held, mode);
      if (target) return this.valuesOf(target, view, depth + 1);
      return [view.trustsLiteral(held, mode) ? held.variable.values[mode] : undefined];
    });
  }
}

export interface View {
  modesOf(collection: Collection): string[];
  /** Whether the value that was exported with an alias holds, where its target was not imported. */
  trustsLiteral(held: Held, mode: string): boolean;
  /** The variable of an extended collection that takes this one's place. */
  inForce?(held: Held): Held | undefined;
}
