import { list } from 'postcss';

/** How a build keeps the rules of one file to itself. */
export type Scope = 'vue' | 'svelte' | 'module';

/** Which kind of styles a selector of the page has come from, by what the build added to it. */
export function scopeOf(selector: string): Scope | undefined {
  if (/\[data-v-/.test(selector)) return 'vue';
  if (/\.(svelte|s)-[\w-]{6,}/.test(selector)) return 'svelte';
  return withoutHashes(selector) === selector ? undefined : 'module';
}

/** What a build added to every selector of one file. */
export const fileMarkOf = (selector: string): string | undefined =>
  /\[data-v-([\w-]+)|\.svelte-(\w+)|\._[\w-]+?_([\da-z]{5})_\d|\.([\w-]+?[-_]module)_|\.([A-Z][A-Za-z\d]*)_[A-Za-z\d-]+__/
    .exec(selector)
    ?.slice(1)
    .find(Boolean);

/** CSS modules' names as Vite writes them, and as Next.js and css-loader do. */
const withoutHashes = (selector: string): string =>
  selector
    .replace(/\._([\w-]+?)_[\da-z]{5}_\d+/g, '.$1')
    .replace(/\.[\w-]+?[-_]module_{1,2}([A-Za-z\d-]+)(?:__|--)[\w-]{5,}/g, '.$1')
    .replace(/\.[A-Z][A-Za-z\d]*_([A-Za-z\d-]+)__[\w-]{5}(?![\w-])/g, '.$1');

/** One spelling for a selector, in a source or in a build. */
export const normalised = (selector: string): string =>
  withoutHashes(selector)
    .replace(/:where\(\.svelte-\w+\)|\.svelte-\w+|\[data-v-[\w-]+\]/g, '')
    .replace(/:(?:global|local|slotted)\(([^()]*)\)/g, '$1')
    .replace(/:deep\(([^()]*)\)/g, ' $1')
    .replace(/:global\b|["']/g, '')
    .replace(/::/g, ':')
    .replace(/\s*([>+~,])\s*/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();

/** The selectors that nested lists of them come to, the outermost list first. */
export const resolved = (levels: string[][]): string[] =>
  levels.reduce<string[]>(
    (outer, level) =>
      level
        .flatMap((own) => list.comma(own))
        .flatMap((own) =>
          outer.map((above) => (own.includes('&') ? own.replaceAll('&', above) : `${above} ${own}`.trim())),
        ),
    [''],
  );

/** What a condition asks, in a form that outlasts a minifier's `width>=600px` for `min-width: 600px`. */
export const conditionKey = (conditions: string[]): string =>
  [
    ...new Set(
      conditions
        .join(' ')
        .toLowerCase()
        .replace(/\b(min|max)-/g, '$1 ')
        .replace(/([<>])=?\s*(?=([a-z])?)/g, (_, sign: string, name?: string) =>
          (sign === '>') === !name ? ' min ' : ' max ',
        )
        .match(/[a-z-]+|[\d.]+/g) ?? [],
    ),
  ]
    .filter((word) => word !== 'and')
    .sort()
    .join();

/** Whether a selector is of the whole page or of a theme, so that a custom property in its rule is a global token. */
export const isPageWide = (selector: string): boolean =>
  /^(:root|html|body|\*)(?![\w-])[^\s>]*$|^[.[][^\s>]*(theme|dark|light|mode|scheme|brand)[^\s>]*$/i.test(
    selector.trim(),
  ) && !/^\.[\w-]+(--|__|\.)/.test(selector.trim());
