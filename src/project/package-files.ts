import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as find from 'empathic/find';

/** The path of a file that ships in this package. */
export function packageFile(...steps: string[]): string {
  const manifest = find.up('package.json', { cwd: dirname(fileURLToPath(import.meta.url)) });
  if (!manifest) throw new Error('storybook-addon-design-gate has lost its package.json; install it again');
  return join(dirname(manifest), ...steps);
}
