// @module-tag long
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLI } from '../support/paths.js';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
afterAll(() => site.close());

async function agentProject() {
  const project = makeProject(
    {},
    {
      '.gitignore': '.design-gate',
      'src/Chip.tsx': "import './tokens';",
      'src/tokens.ts': '',
      'NOTES.md': '',
      'design-ref/gate--atom@2x.png': await chipDesign(),
    },
  );
  project.commit();
  const stop = async (options) => {
    const { exitCode, stdout } = await project.exec(process.execPath, [CLI, 'hook', 'stop'], {
      cwd: '/',
      input: JSON.stringify({ cwd: project.path('src'), stop_hook_active: true }),
      ...options,
    });
    expect(exitCode).toBe(0);
    return stdout ? JSON.parse(stdout) : 'allowed';
  };
  return { project, stop, run: () => project.cli('run', '--url', site.url, 'gate--atom') };
}

const blocked = (reason) => ({ decision: 'block', reason: expect.stringMatching(reason) });

test('edit, blocked, run, still blocked, fix, run, allowed; and the third block lets go', async () => {
  const { project, stop, run } = await agentProject();
  project.write('NOTES.md', 'not UI');
  expect(await stop()).toBe('allowed');

  project.write('src/Chip.tsx', "import './tokens'; // darker");
  site.knobs = { mark: '#115e59' };
  expect(await stop()).toEqual(blocked(/no visual verdict[^]*design-gate run/));
  await run();
  expect(await stop()).toEqual(
    blocked(/gate--atom[^]*background #0f766e → #115e59[^]*npx --no design-gate run gate--atom/),
  );

  site.knobs = {};
  await run();
  expect(await stop()).toBe('allowed');

  project.write('src/tokens.ts', 'edited after the run');
  expect(await stop()).toEqual({ systemMessage: expect.stringMatching(/lets go[^]*stale/) });
  project.commit();
  expect(await stop()).toEqual(blocked(/stale.*gate--atom/));
  await project.cli('skip', '--reason', 'no browser here');
  expect(await stop()).toBe('allowed');
  project.commit();
  expect(await stop()).toEqual(blocked(/stale/));
});

test.each(['public/logo.png', 'public/terms.md', 'tokens/color.json', 'theme.toml', 'design-ref/gate--atom.png'])(
  'a pass does not outlive a change of %s',
  async (file) => {
    const { project, stop, run } = await agentProject();
    site.knobs = {};
    await run();
    expect(await stop()).toBe('allowed');
    project.write(file, 'new');
    expect(await stop()).toEqual(blocked(/stale.*gate--atom/));
  },
);

test('the hook loads neither Playwright nor sharp, and its own failure never blocks', async () => {
  const { project, stop } = await agentProject();
  project.write('src/Chip.tsx', 'edited');
  const { stderr } = await project.exec(process.execPath, [CLI, 'hook', 'stop'], {
    input: '{}',
    env: { NODE_DEBUG: 'esm,module' },
  });
  expect(stderr).toContain('stop-hook.cjs');
  expect(stderr).not.toMatch(/node_modules\/(playwright|sharp)/);

  expect(await stop({ input: 'not json' })).toEqual({ systemMessage: expect.stringContaining('NOT verified') });
  project.write('design-gate.json', '{');
  expect(await stop()).toEqual({ systemMessage: expect.stringContaining('not valid JSON') });
});
