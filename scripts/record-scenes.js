// Records captures of the demo, faithful and drifted, for test/unit/scenes.test.js. Run `npm run build` first.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const RUNGS = ['atoms-tag--large', 'atoms-button--primary', 'molecules-stat-card--revenue--dark'];
const scratch = mkdtempSync(join(tmpdir(), 'design-gate-'));

for (const state of ['faithful', 'drifted']) {
  const run = execa({ preferLocal: true, env: { STORYBOOK_DRIFT: state === 'drifted' ? '1' : '' } });
  const [build, output] = [join(scratch, state), join(scratch, `${state}-output`)];
  await run`storybook build --quiet -o ${build}`;
  await run({ reject: false })`node dist/cli.js run --dir ${build} --output ${output} ${RUNGS}`;
  const { rungs } = JSON.parse(readFileSync(join(output, 'verdict.json'), 'utf8'));
  for (const { id, reference } of rungs.filter((rung) => RUNGS.includes(rung.id))) {
    const folder = join('test/fixtures/scenes', id);
    mkdirSync(folder, { recursive: true });
    cpSync(join(output, 'rungs', id, 'candidate.png'), join(folder, `${state}.png`));
    cpSync(reference.path, join(folder, 'design.png'));
    if (reference.variant) cpSync(reference.path.replace(/png$/, 'layers.json'), join(folder, 'layers.json'));
    const { facts } = JSON.parse(readFileSync(join(output, 'rungs', id, 'capture.json'), 'utf8'));
    writeFileSync(join(folder, `${state}.json`), JSON.stringify(facts));
  }
}
rmSync(scratch, { recursive: true });
