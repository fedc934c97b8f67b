import type { RungIdentity } from '../model/rung';

/** Such as "Atoms/Button". */
export function componentOf({ component, title, base, story }: RungIdentity): string {
  return (
    component ??
    (story && title?.includes('/') ? title.slice(0, title.lastIndexOf('/')).trim() : (base.split('--')[0] ?? base))
  );
}

/** Such as "Primary". */
export const storyNameOf = (rung: RungIdentity): string =>
  rung.title?.startsWith(`${componentOf(rung)}/`) ? rung.title.slice(componentOf(rung).length + 1) : rung.base;

/** A variant's value in a word. A switch's says nothing without its property. */
export const spokenValue = (property: string, value: string): string =>
  /^(true|false|on|off|yes|no)$/i.test(value) ? `${property}=${value}` : value;

const valuesOf = (variant: string): string =>
  variant.replace(/([^=,\s][^=,]*)=([^,]*)/g, (_, property: string, value: string) => spokenValue(property, value));

/** What tells a story's rungs apart, such as "dark, hover". Empty for the only one. */
export const variationOf = ({ mode, state, cell }: RungIdentity): string =>
  cell ? valuesOf(cell.variant) : [mode, state].filter(Boolean).join(', ');

/** A rung as people know it, such as "Stat card: Revenue (dark)". */
export function titleOf(rung: RungIdentity): string {
  const variation = variationOf(rung);
  const component = componentOf(rung).split('/').at(-1)?.trim();
  // The story only lends a variant its markup.
  if (rung.cell) return `${component}: ${variation}`;
  const story = rung.title ? `${component}: ${storyNameOf(rung)}` : rung.base;
  return variation ? `${story} (${variation})` : story;
}

/** The title of the rung with this id, or the id if the run has none. */
export function titleAmong(rungs: RungIdentity[], id: string): string {
  const rung = rungs.find((one) => one.id === id);
  return rung ? titleOf(rung) : id;
}
