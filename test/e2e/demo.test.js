import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEMO_BUILD, ROOT } from '../support/paths.js';
import { makeProject } from '../support/project.js';

test('the demo matches its designs, with the same bytes at 1 and 4 workers', async () => {
  const project = makeProject();
  cpSync(join(ROOT, 'design-ref'), project.path('design-ref'), { recursive: true });
  const hashes = new Set();
  for (let round = 0; round < Number(process.env.DEMO_RUNS ?? 3); round++) {
    // Every other pair starts from nothing, and the others confirm in reused pages.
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
    expect([overall, rungs.length]).toEqual(['pass', 10]);
    hashes.add(rungs.map(({ capture }) => capture.hash).join());
  }
  expect(hashes.size).toBe(1);
});
