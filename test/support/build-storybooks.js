import { execa } from 'execa';
import { DEMO_BUILD, FIXTURE_BUILD, ROOT } from './paths.js';

export default async function buildStorybooks({ vitest }) {
  const isNeeded = vitest.state.getPaths().some((file) => file.includes('/e2e/'));
  if (process.env.REUSE_BUILDS || !isNeeded) return;
  const run = execa({
    cwd: ROOT,
    preferLocal: true,
    env: { NODE_ENV: 'production', STORYBOOK_DISABLE_TELEMETRY: '1' },
  });
  await Promise.all([
    run`storybook build --quiet -c test/fixtures/storybook/config -o ${FIXTURE_BUILD}`,
    run`storybook build --quiet --stats-json -o ${DEMO_BUILD}`,
  ]);
}
