import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

/** Our own Playwright, which the project may not expose, or may have in a version with another browser. */
export const playwrightProgram = (): string =>
  join(dirname(createRequire(import.meta.url).resolve('playwright/package.json')), 'cli.js');

export async function installBrowser(withDeps: boolean): Promise<boolean> {
  const args = [playwrightProgram(), 'install', 'chromium', '--only-shell', ...(withDeps ? ['--with-deps'] : [])];
  return !(await execa(process.execPath, args, { stdio: 'inherit', reject: false })).failed;
}
