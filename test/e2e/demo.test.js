import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startDev } from '../support/dev-storybook.js';
import { DEMO_BUILD, ROOT } from '../support/paths.js';
import { makeProject } from '../support/project.js';

const RUNS = Number(process.env.DEMO_RUNS ?? 2);

test(
  'the demo matches its designs, with the same bytes at 1 and 4 workers',
  { tags: 'long', timeout: RUNS * 100_000 },
  async () => {
    const project = makeProject();
    cpSync(join(ROOT, 'design-ref'), project.path('design-ref'), { recursive: true });
    const hashes = new Set();
    for (let round = 0; round < RUNS; round++) {
      // Of each pair, the first starts from nothing and the second confirms in reused pages.
      const { stdout } = await project.cli(
        'run',
        '--dir',
        DEMO_BUILD,
        '--json',
        '--require-reference',
        '--workers',
        round % 3 ? '4' : '1',
        '--output',
        `out-${round >> 1}`,
      );
      const { overall, rungs } = JSON.parse(stdout);
      expect([overall, rungs.length]).toEqual(['pass', 33]);
      hashes.add(rungs.map(({ capture }) => capture.hash).join());
    }
    expect(hashes.size).toBe(1);
  },
);

test('storybook dev in this repository starts, and is captured, with no warning', async ({ onTestFinished }) => {
  const project = makeProject();
  const server = await startDev(project, { cwd: ROOT });
  onTestFinished(server.stop);
  await project.cli('run', '--url', server.url, 'atoms-badge--paid');
  expect(project.rung('atoms-badge--paid')).toMatchObject({ renderValid: true, findings: [] });
  const { all } = await server.stop();
  expect(all).toContain('Storybook ready');
  expect(all).not.toContain('▲');
});
