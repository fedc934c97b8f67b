import * as z from 'zod';

export const packageManager = z.enum(['npm', 'pnpm', 'yarn', 'bun']);
export type PackageManager = z.infer<typeof packageManager>;

/** How each runs an installed program. Plain `npx` would fetch a missing one from whoever owns its name. */
export const RUNNERS: Record<PackageManager, string> = {
  npm: 'npx --no',
  pnpm: 'pnpm exec',
  yarn: 'yarn run',
  bun: 'bun run',
};

export const commandFor = (manager: PackageManager = 'npm'): string => `${RUNNERS[manager]} design-gate`;
