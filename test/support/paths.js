import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..', '..');
export const CLI = join(ROOT, 'dist', 'cli.js');
export const FIXTURE_BUILD = join(ROOT, '.cache', 'fixture-storybook');
export const DEMO_BUILD = join(ROOT, '.cache', 'demo-storybook');
export const SCREENSHOTS = join(ROOT, '.cache', 'screenshots');
