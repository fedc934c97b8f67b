import { outlineScript, type ModuleOutline } from './module-outline';

const BLOCK = /<!--.*?-->|<(script|style)\b((?:"[^"]*"|'[^']*'|[^'">])*)>(.*?)<\/\1\s*>/gs;
/** What a scoped style block can say that still holds for the whole page. */
const UNSCOPED = /(:|::v-|-)global\b|@(font-face|property|counter-style|layer|page|tailwind|at-root)\b/;
const STYLE_IMPORT = /@(?:import|use|forward|include)\s[^;{]*/g;

/** What a Vue or Svelte component imports and exports. Undefined if one of its scripts does not parse. */
function outlineComponent(path: string, source: string): ModuleOutline | undefined {
  const isVue = path.endsWith('.vue');
  const outline: ModuleOutline = { links: [], exports: ['default'], onlyReexports: false, hasEffects: false };
  for (const [, tag, attributes = '', text = ''] of source.matchAll(BLOCK)) {
    const has = (name: string): boolean => new RegExp(`(^|\\s|["'])${name}\\b`).test(attributes);
    if (tag === 'style') {
      outline.hasEffects ||= (isVue ? !has('scoped') : has('global')) || has('src') || UNSCOPED.test(text);
      // What these bring in is not known, so they must stay as they were.
      outline.links.push(...[...new Set(text.match(STYLE_IMPORT))].map((rule) => ({ from: `./${rule}` })));
    } else if (tag) {
      const script = outlineScript(/lang=["']?[jt]sx/.test(attributes) ? 'script.tsx' : 'script.ts', text);
      if (!script || has('src')) return undefined;
      outline.links.push(...script.links);
      // The other kind runs for each instance, and so only in the stories that show one.
      const runsOnLoad = isVue ? !has('setup') : has('module');
      if (runsOnLoad) outline.exports.push(...script.exports);
      outline.hasEffects ||= runsOnLoad && script.hasEffects;
    }
  }
  outline.hasEffects ||= /<svelte:options[^>]*\b(customElement|tag)\b/.test(source);
  return outline;
}

/** Undefined for a file that is neither a script nor a component. */
export function outlineModule(path: string, source: string): ModuleOutline | undefined {
  if (/\.(vue|svelte)$/.test(path)) return outlineComponent(path, source);
  return /\.m?[jt]sx?$/.test(path) ? outlineScript(path, source) : undefined;
}
