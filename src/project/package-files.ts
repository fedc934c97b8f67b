import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as find from 'empathic/find';
import { digest } from './names';

/** The path of a file that ships in this package. */
export function packageFile(...steps: string[]): string {
  const manifest = find.up('package.json', { cwd: dirname(fileURLToPath(import.meta.url)) });
  if (!manifest) throw new Error('storybook-addon-design-gate has lost its package.json; install it again');
  return join(dirname(manifest), ...steps);
}

let build: string | undefined;

/** Names the code that is running. The version number would not do, as it need not move between two commits. */
export function buildId(): string {
  const scripts = (): string[] => readdirSync(packageFile('dist')).filter((name) => name.endsWith('.js'));
  return (build ??= digest(Buffer.concat(scripts().map((name) => readFileSync(packageFile('dist', name))))));
}
