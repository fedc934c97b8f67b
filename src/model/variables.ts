import * as z from 'zod';
import { version } from './stored';

/** `collection` is absent for a variable of the same one. `key` is that of a library's variable. */
const alias = z.object({ name: z.string(), collection: z.string().optional(), key: z.string().optional() });

/** One of Figma's variables. A colour is hex, with its alpha. */
export const variable = z.object({
  name: z.string(),
  /** The custom property that its code syntax for the web names. */
  token: z.string().optional(),
  /** By the name of the mode. */
  values: z.record(z.string(), z.union([z.string(), z.number()])),
  /** By the name of the mode. Its value there is then only what the target had in one mode of its own. */
  aliases: z.record(z.string(), alias).optional(),
});

export const collection = z.object({
  version,
  name: z.string(),
  /** The name is that of Figma's zip, and not of whichever folder the files were in. */
  isNamed: z.boolean().optional(),
  /** The id of the collection that it extends, whose variables' ids it has. */
  extends: z.string().optional(),
  variables: z.record(z.string(), variable),
});

/** All collections, as they were before an `import` changed a value. */
export const earlierVariables = z.object({ version, replacedAt: z.string(), collections: z.array(collection) });

export type Alias = z.infer<typeof alias>;
export type Variable = z.infer<typeof variable>;
export type Collection = z.infer<typeof collection>;
/** By the id that a layer is bound to. */
export type Variables = Record<string, Variable>;

export const wordsIn = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);

/** The page's token for a variable: the one that its code syntax names, or else the one with its name under any prefix. */
export function tokenOf({ name, token }: Pick<Variable, 'name' | 'token'>, tokens: string[]): string | undefined {
  if (token && tokens.includes(token)) return token;
  const words = wordsIn(name);
  // Code often leaves out a last "default".
  const spellings = [words, words.slice(0, words.findLastIndex((word) => word !== 'default') + 1)].filter(
    ({ length }) => length,
  );
  for (const spelling of spellings) {
    const ending = tokens.filter((one) => `-${wordsIn(one).join('-')}`.endsWith(`-${spelling.join('-')}`));
    const [best, next] = ending.sort((a, b) => wordsIn(a).length - wordsIn(b).length);
    if (best) return next && wordsIn(next).length === wordsIn(best).length ? undefined : best;
  }
  return undefined;
}
