import type { Winner } from '../../capture/cascade';
import type { Source } from '../../model/change';
import { normalised, resolved } from './selectors';
import type { StyleFiles } from './style-files';

/** One declaration has at most this many longhands, as `padding` does, and a size of text with its line height. */
const MAX_LONGHANDS = 4;

/** The class, if a winner's rule is a utility's: one class that sets one thing, and is generated or has siblings such as `p-2`. */
export function utilityOf(files: StyleFiles, { selectors, declared }: Winner, classes: string[]): string | undefined {
  const [selector = ''] = resolved(selectors).map(normalised);
  const name = /^\.((?:\\.|[\w-])+)(?::[\w-]+)*$/.exec(selector)?.[1]?.replace(/\\(.)/g, '$1');
  const longhands = Object.keys(declared).filter((one) => !one.startsWith('--'));
  if (!name || !classes.includes(name) || longhands.length > MAX_LONGHANDS) return undefined;
  const [own, ...more] = files.under(selector);
  if (!own) return files.hasUnreadRule(name) ? undefined : name;
  const family = `.${name.replace(/(?<!-)-[^-]+$/, '-')}`;
  const isSibling = (other: string): boolean =>
    other !== selector && other.startsWith(family) && files.under(other).every((one) => one.name === own.name);
  return !more.length && family.endsWith('-') && !name.includes('--') && files.selectors().some(isSibling)
    ? name
    : undefined;
}

/** The one line on which a class is written among others that the element has too. */
export function findClass(files: StyleFiles, className: string, classes: string[]): Source | undefined {
  const lines = files.linesWith(className).flatMap(({ text, ...place }) => {
    const lists = text.split(/["'`]|\$\{[^}]*\}/).map((part) => part.split(/\s+/).filter(Boolean));
    const fitting = lists.filter((list) => list.includes(className) && list.every((one) => classes.includes(one)));
    return fitting.length ? [{ ...place, shared: Math.max(...fitting.map(({ length }) => length)) }] : [];
  });
  // A shorter list that fits as well may be the element's other half, so only all of its classes settle it.
  const whole = lines.filter(({ shared }) => shared === classes.length);
  const [only, ...others] = whole.length ? whole : lines;
  return only && !others.length ? { file: only.file, line: only.line, className } : undefined;
}
