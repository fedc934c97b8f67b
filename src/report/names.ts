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

/** What tells a story's rungs apart, such as "dark, hover". Empty for the only one. */
export const variationOf = ({ mode, state, cell }: RungIdentity): string =>
  cell?.variant ?? [mode, state].filter(Boolean).join(', ');

/** A rung as people know it, such as "Stat card: Revenue (dark)". */
export function titleOf(rung: RungIdentity): string {
  const variation = variationOf(rung);
  const story = rung.title ? `${componentOf(rung).split('/').at(-1)?.trim()}: ${storyNameOf(rung)}` : rung.base;
  return variation ? `${story} (${variation})` : story;
}
