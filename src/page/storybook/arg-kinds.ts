import type { Globals } from './preview';

type Scalar = string | number | boolean;

/** What Storybook knows of an arg. */
export interface ArgKind {
  type?: string;
  options?: Scalar[];
}

const fieldsOf = (value: unknown): Globals => Object(value) as Globals;
const isScalar = (value: unknown): value is Scalar => ['string', 'number', 'boolean'].includes(typeof value);
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function kindOf({ options, type, control, table }: Globals): ArgKind {
  const { name = type, value } = fieldsOf(type);
  // A manifest of custom elements, and Vue's docgen, give a union only as its text.
  const written = [fieldsOf(fieldsOf(table).type).summary, name].filter((one) => typeof one === 'string').join('|');
  const quoted = [...written.matchAll(/['"]([^'"|]+)['"]/g)].map(([, word]) => word);
  const listed = [listIn(options), listIn(value), quoted]
    .map((list) => list.filter(isScalar))
    .find(({ length }) => length);
  const words = [...written.split('|').map((word) => word.trim()), fieldsOf(control).type ?? control];
  const isString = words.includes('string') || words.includes('text');
  return { options: listed, type: words.includes('boolean') ? 'boolean' : isString ? 'string' : undefined };
}

export const argKindsOf = (argTypes: Globals): Record<string, ArgKind> =>
  Object.fromEntries(Object.entries(argTypes).map(([name, argType]) => [name, kindOf(fieldsOf(argType))]));

/** The values that the toolbar offers for each global. */
export const toolbarOf = (globalTypes: Globals): Record<string, string[]> =>
  Object.fromEntries(
    Object.entries(globalTypes).map(([name, global]) => [
      name,
      listIn(fieldsOf(fieldsOf(global).toolbar).items)
        .map((item) => fieldsOf(item).value ?? item)
        .filter((value) => typeof value === 'string'),
    ]),
  );
