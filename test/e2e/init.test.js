import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, ROOT } from '../support/paths.js';
import { makeProject } from '../support/project.js';

const MAIN =
  "import type { StorybookConfig } from '@storybook/react-vite';\r\n\r\nconst config: StorybookConfig = {\r\n  stories: ['../src'],\r\n  // docs too\r\n  addons: ['@storybook/addon-docs'],\r\n};\r\nexport default config;\r\n";
const contents = (project) => project.list('**').map((file) => [file, project.read(file)]);

test('init wires a project up, keeps what it had, and is safe to run twice', async () => {
  const project = makeProject(null, {
    '.storybook/main.ts': MAIN,
    '.gitignore': 'node_modules',
    'AGENTS.md': '# Ours\n',
    'test-runner-jest.config.cjs': 'module.exports = { testTimeout: 9 };\n',
    '.claude/settings.json': {
      model: 'mine',
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
      permissions: { allow: ['Read'] },
    },
  });
  expect((await project.cli('init', '--agent')).exitCode).toBe(0);
  expect(project.read('.storybook/main.ts')).toMatch(
    /\/\/ docs too\r\n\s+addons: \['@storybook\/addon-docs', 'storybook-addon-design-gate'\]/,
  );
  expect(project.read('.gitignore')).toBe('node_modules\n.design-gate/\n');
  expect(project.read('test-runner-jest.config.cjs')).toMatch(/testTimeout: 9[^]*withDesignGate\(module.exports\)/);
  expect(project.json('.claude/settings.json')).toMatchObject({
    model: 'mine',
    hooks: { Stop: { length: 2 } },
    permissions: { allow: ['Read'], ask: { length: 8 } },
  });
  expect(project.list('.claude/*/**')).toEqual([
    '.claude/agents/visual-critic.md',
    '.claude/skills/visual-verify/SKILL.md',
  ]);

  expect(project.read('AGENTS.md')).toMatch(/^# Ours\n\n## Design gate\n[^]*npx --no design-gate run --changed/);

  const once = contents(project);
  await project.cli('init', '--agent');
  expect(contents(project)).toEqual(once);
  expect(await project.cli('doctor')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/ok +browser[^]*ok +differ[^]*ok +addon[^]*ok +hook/),
  });
});

test.for([
  [[], [], undefined],
  [['@storybook/addon-vitest'], [], true],
  [['@storybook/test-runner'], ['.storybook/test-runner.mjs', 'test-runner-jest.config.mjs'], undefined],
  [
    ['@storybook/test-runner', '@storybook/addon-vitest'],
    ['.storybook/test-runner.mjs', 'test-runner-jest.config.mjs'],
    true,
  ],
])('init wires the runners that a project has: %j', async ([runners, files, vitest]) => {
  const devDependencies = Object.fromEntries(runners.map((name) => [name, '*']));
  const project = makeProject({}, { '.storybook/main.ts': MAIN, 'package.json': { devDependencies } });
  await project.cli('init');
  expect([project.list('**/test-runner*'), project.json('design-gate.json').vitest]).toEqual([files, vitest]);
});

test('where init cannot edit a file safely, it prints the lines and leaves the file', async () => {
  const files = {
    '.storybook/main.js': "import base from './base.js';\nexport default { ...base, stories: [] };\n",
    '.storybook/test-runner.js': 'module.exports = { setup() {} };\n',
  };
  const project = makeProject(null, files);
  expect((await project.cli('init')).stdout).toMatch(
    /TO DO .*main.js[^]*addons: \[[^]*TO DO .*test-runner.js[^]*import \{ withDesignGate \}/,
  );
  for (const [file, content] of Object.entries(files)) expect(project.read(file)).toBe(content);
});

test('init leaves the config of a Storybook that is too old for the addon alone', async () => {
  const project = makeProject(null, {
    '.storybook/main.ts': MAIN,
    'node_modules/storybook/package.json': { version: '8.4.0' },
  });
  expect((await project.cli('init')).stdout).toMatch(/needs Storybook 8.6, and this is 8.4.0/);
  expect(project.list('.storybook/*').map(project.read)).toEqual([MAIN]);
});

test("init --ci github writes its workflows at the top of the repository, for the project's folder and package manager", async () => {
  const project = makeProject(null, { 'pnpm-lock.yaml': '', 'packages/ui/package.json': {} });
  project.commit();
  await project.exec(process.execPath, [CLI, 'init', '--ci', 'github'], { cwd: project.path('packages/ui') });
  const [, refresh, signOff, gate] = project.list('.github/workflows/*').map(project.read);
  expect(refresh).toMatch(/working-directory: 'packages\/ui'[^]*design-gate refresh/);
  expect(gate).toMatch(/working-directory: 'packages\/ui'[^]*pnpm install[^]*--require-reference/);
  expect(signOff).toContain('pnpm install --frozen-lockfile --ignore-scripts');
  expect(gate + signOff + refresh).not.toMatch(/__[A-Z]/);
});

test.each([
  ['package-lock.json', '', 'npx --no', 'npm ci --ignore-scripts'],
  ['yarn.lock', '# yarn lockfile v1', 'yarn run', '--frozen-lockfile --ignore-scripts'],
  ['yarn.lock', '__metadata:', 'yarn run', '--immutable --mode=skip-build'],
])('with %s %s, nothing that init writes can fetch a program', async (lock, content, runner, install) => {
  const project = makeProject(null, { [lock]: content });
  await project.cli('init', '--ci', 'github', '--agent');
  const written = project.list('{.github,.claude}/**/*.{yml,md}').map(project.read).join('\n');
  expect(written).not.toMatch(/npx (?!--no )|dlx|@v4/);
  expect(written).toContain(`${runner} design-gate github sign-off`);
  expect(written).toContain(install);
});

test("doctor flags an earlier init's workflows, and init renews them without losing an edit", async () => {
  const project = makeProject();
  cpSync(join(ROOT, 'test/fixtures/old-workflows'), project.path('.github/workflows'), { recursive: true });
  const [signOff, gate] = project.list('.github/workflows/*');
  project.write(gate, `${project.read(gate)}      - run: echo mine\n`);
  const flagged = async () =>
    JSON.parse((await project.cli('doctor', '--json')).stdout).filter(({ name }) => name === 'workflow');
  expect(await flagged()).toHaveLength(2);
  expect((await project.cli('init', '--ci', 'github')).stdout).toMatch(/TO DO.*design-gate.yml\n.*--renew/);
  expect([project.read(signOff), project.read(gate)]).toEqual([
    expect.stringContaining('npx --no'),
    expect.stringContaining('echo mine'),
  ]);
  await project.cli('init', '--ci', 'github', '--renew');
  expect(await flagged()).toEqual([]);
});

test('on Storybook 8, doctor does not ask for the init that has declined', async () => {
  const project = makeProject(
    {},
    { '.storybook/main.ts': MAIN, 'node_modules/storybook/package.json': { name: 'storybook', version: '8.4.0' } },
  );
  expect((await project.cli('doctor')).stdout).not.toContain('design-gate init');
});

test('a reader that stops early is no error', async () => {
  const help = makeProject().cli('run', '--help');
  help.stdout.destroy();
  expect(await help).toMatchObject({ stderr: '', exitCode: 0 });
});
