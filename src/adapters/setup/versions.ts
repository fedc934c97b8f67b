import { join } from 'node:path';
import * as find from 'empathic/find';
import * as z from 'zod';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';

/** The oldest Storybooks in which the addon loads, and in which the gate runs inside a test runner. */
export const [PANEL_NEEDS, RUNNERS_NEED] = ['8.6', '10'];

export const atLeast = (version: string, least: string): boolean =>
  version.localeCompare(least, 'en', { numeric: true }) >= 0;

export function installedVersion({ root }: Project, name: string): string | undefined {
  const manifest = find.up(join('node_modules', name, 'package.json'), { cwd: root });
  return manifest && readCache(manifest, z.object({ version: z.string() }))?.version;
}
