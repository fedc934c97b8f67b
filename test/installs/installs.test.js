// Installs the package as a new user would, following the README. Slow, and so not part of `npm test`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import sirv from 'sirv';
import { beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { BUTTON_CSS, buttonSpec, serveSet, SET_LINK } from '../support/figma-set.js';
import { FONT_CSS } from '../support/fonts.js';
import { CHANGES, graphFiles, takenAfter } from '../support/graph-project.js';
import { ROOT } from '../support/paths.js';
import { chipDesign, makeProject, STORYBOOK_SCRIPTS } from '../support/project.js';
import { commandOf, descendantsOf, stillRunning } from '../support/processes.js';
import { listen } from '../support/server.js';
import { buttonCss, serveKit, themedFiles } from '../support/themed-project.js';
import { chipSource, OUTSIDE_VITEST, vitestFiles } from '../support/vitest-project.js';

const chip = (fill) =>
  `<div class="chip" style="width: 120px; height: 48px; border-radius: 12px; background: ${fill}"><svg width="48" height="48"><circle cx="24" cy="24" r="8" fill="#fff"/></svg></div>`;
const RENDERERS = {
  html: ['', (markup) => `'${markup}'`],
  react: [
    "import React from 'react';",
    (markup) => `React.createElement('div', { dangerouslySetInnerHTML: { __html: '${markup}' } })`,
  ],
  vue3: ['', (markup) => `({ template: '${markup}' })`],
  'web-components': ["import { html } from 'lit';", (markup) => `html\`${markup}\``],
};

function storyFile({ renderer, factories }, title, fill) {
  const [imports, render] = RENDERERS[renderer];
  return factories
    ? `${imports}\nimport preview from '../.storybook/preview';\nconst meta = preview.meta({ title: '${title}' });\nexport const One = meta.story({ render: () => ${render(chip(fill))} });\n`
    : `${imports}\nexport default { title: '${title}' };\nexport const One = () => ${render(chip(fill))};\n`;
}

const BUTTONS = {
  react: `({ size, disabled }) => React.createElement('button', { className: 'kit', 'data-size': size, disabled }, 'Save')`,
  vue3: `(args) => ({ setup: () => ({ args }), template: '<button class="kit" :data-size="args.size" :disabled="args.disabled">Save</button>' })`,
  'web-components': '(args) => html`<kit-button .size=${args.size} .disabled=${args.disabled}></kit-button>`',
};
const FAULTY_CSS = `${BUTTON_CSS} .kit[data-size='sm']:focus-visible { outline-color: #dc2626 }`;
const ELEMENT = `import { LitElement, unsafeCSS } from 'lit';
customElements.define('kit-button', class extends LitElement {
  static properties = { size: {}, disabled: {} };
  static styles = unsafeCSS(${JSON.stringify(`:host { display: inline-block } ${FAULTY_CSS}`)});
  render() { return html\`<button class="kit" data-size=\${this.size} ?disabled=\${this.disabled}>Save</button>\`; }
});`;

/** One story for a set of buttons, with a fault in one variant. */
const buttonFiles = (renderer) => ({
  '.storybook/preview-head.html': `<style>${FONT_CSS}${FAULTY_CSS}</style>`,
  'src/button.stories.js': `${RENDERERS[renderer][0]}\n${renderer === 'web-components' ? ELEMENT : ''}
export default { title: 'Button', argTypes: { size: { options: ['md', 'sm'] } }, parameters: { designGate: { ref: '${SET_LINK}', variants: 'all' } } };
export const One = { args: { size: 'md', disabled: false }, render: ${BUTTONS[renderer]} };`,
});

const FACTORY_PREVIEW =
  "import { definePreview } from '@storybook/react-vite';\nimport designGate from 'storybook-addon-design-gate';\nexport default definePreview({ addons: [designGate()] });\n";
const NEEDS_NODE = 'Storybook 11 needs a later Node: set NODE_24_BIN to the folder of one';
const REACT = ['react', 'react-dom'];

const CASES = {
  'React on Vite with CSF factories, with pnpm in a monorepo': {
    renderer: 'react',
    version: '10.6',
    packages: [...REACT, 'vite'],
    factories: true,
    pnpm: true,
    hook: true,
  },
  'Vue 3, from a git URL': {
    renderer: 'vue3',
    version: '10.6',
    packages: ['vue', 'vite', '@vitejs/plugin-vue'],
    git: true,
    set: true,
  },
  Lit: { renderer: 'web-components', version: '10.6', packages: ['lit', 'vite'], set: true },
  'React on Webpack': { renderer: 'react', builder: 'webpack5', version: '10.6', packages: REACT, set: true },
  'Storybook 11': {
    renderer: 'react',
    version: '11',
    packages: [...REACT, 'vite'],
    hook: true,
    node: process.env.NODE_24_BIN,
  },
  'Storybook 9': { renderer: 'html', version: '9', packages: ['vite@6'] },
  'Storybook 8.6': { renderer: 'html', version: '8.6', packages: ['vite@6'] },
};

let tarball;
beforeAll(async () => {
  const { dir } = makeProject(null);
  tarball =
    process.env.TARBALL ??
    join(
      dir,
      (await execa('npm', ['pack', '--silent', '--pack-destination', dir], { cwd: ROOT })).stdout.split('\n').at(-1),
    );
});

test('the package is well formed', async () => {
  await execa('npx', ['--yes', 'publint', tarball, '--strict']);
  await execa('npx', [
    '--yes',
    '@arethetypeswrong/cli',
    tarball,
    '--profile',
    'esm-only',
    '--exclude-entrypoints',
    'manager',
    'preset',
  ]);
});

async function expectPanel(url) {
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(`${url}/?path=/story/drifted--one&gate=story`);
  await page
    .getByRole('button', { name: /background #0f766e → #115e59/ })
    .waitFor()
    .finally(() => browser.close());
}

test.for(Object.entries(CASES))('%s', { timeout: 900_000 }, async ([, setup], { skip, onTestFinished }) => {
  const { renderer, builder = 'vite', version, pnpm, hook } = setup;
  skip(version === '11' && !setup.node && parseInt(process.versions.node) < 22, NEEDS_NODE);
  const framework = `@storybook/${renderer}-${builder}`;
  const home = pnpm ? 'packages/ui' : '.';
  const files = {
    'package.json': { name: 'ui', private: true, type: 'module', scripts: STORYBOOK_SCRIPTS },
    '.gitignore': 'node_modules\nstorybook-static\n',
    '.storybook/main.js': `export default { framework: '${framework}', stories: ['../src/*.stories.js'] };\n`,
    ...(setup.factories && { '.storybook/preview.js': FACTORY_PREVIEW }),
    'src/faithful.stories.js': storyFile(setup, 'Faithful', '#0f766e'),
    'src/drifted.stories.js': storyFile(setup, 'Drifted', '#115e59'),
    ...(setup.set && buttonFiles(renderer)),
    'design-ref/faithful--one@2x.png': await chipDesign(),
    'design-ref/drifted--one@2x.png': await chipDesign(),
  };
  const project = makeProject(null, {
    ...(pnpm && {
      'package.json': { private: true },
      'pnpm-workspace.yaml': "packages: ['packages/*']\nstrictDepBuilds: false\n",
      '.gitignore': 'node_modules\n',
    }),
    ...Object.fromEntries(Object.entries(files).map(([file, content]) => [join(home, file), content])),
  });
  project.env = setup.node ? { PATH: `${setup.node}:${process.env.PATH}` } : {};
  const inHome = (program, ...args) => project.exec(program, args, { cwd: project.path(home) });
  const must = async (...command) => expect(await inHome(...command)).toMatchObject({ exitCode: 0 });
  const statuses = (folder) =>
    project.json(join(home, folder, 'verdict.json')).rungs.map(({ id, status }) => `${id} ${status}`);

  const product = setup.git ? `git+${pathToFileURL(ROOT).href}` : tarball;
  const packages = [
    `storybook@${version}`,
    `${framework}@${version}`,
    ...setup.packages,
    ...(hook ? ['@storybook/test-runner'] : []),
    product,
  ];
  await must(
    ...(pnpm ? ['npx', '--yes', 'pnpm@10', 'add'] : ['npm', 'install', '--no-audit', '--no-fund']),
    '--save-dev',
    ...packages,
  );
  const gate = ['npx', '--no', 'design-gate'];
  await must(...gate, 'init');
  project.commit();
  await must('npx', '--no', '--', 'storybook', 'build', '--stats-json');

  expect(await inHome(...gate, 'run', '--dir', 'storybook-static', '{drifted,faithful}--*')).toMatchObject({
    exitCode: 1,
  });
  expect(statuses('.design-gate')).toEqual(['drifted--one fail', 'faithful--one pass']);
  await must(...gate, 'publish', 'storybook-static');
  const host = await listen(sirv(project.path(join(home, 'storybook-static'))));
  try {
    await expectPanel(host.url);
    if (hook)
      expect((await inHome('npx', '--no', '--', 'test-storybook', '--index-json', '--url', host.url)).all).toMatch(
        /Design Gate: drifted--one[^]*1 passed, 1 failed/,
      );
  } finally {
    host.close();
  }

  project.write(join(home, 'src/faithful.stories.js'), `${files['src/faithful.stories.js']}// edited\n`);
  await must('npx', '--no', '--', 'storybook', 'build', '--stats-json');
  await must(...gate, 'run', '--dir', 'storybook-static', '--changed', '--output', '.design-gate/changed');
  expect(statuses('.design-gate/changed')).toEqual(['faithful--one pass']);

  if (!setup.set) return;
  const figma = await serveSet(
    { Size: ['Medium', 'Small'], State: ['Default', 'Hover', 'Focus', 'Pressed', 'Disabled'] },
    buttonSpec(),
  );
  onTestFinished(figma.close);
  Object.assign(project.env, figma.env);
  await must(...gate, 'figma', 'sync', '--dir', 'storybook-static');
  await inHome(...gate, 'run', '--dir', 'storybook-static', 'button--one');
  expect(project.verdict().coverage[0].cells.filter(({ status }) => status !== 'match')).toMatchObject([
    { variant: 'Size=Small, State=Focus', status: 'differs' },
  ]);
});

const VITEST_CASES = {
  'Storybook 10 with Vitest 4': { storybook: '10.6', vitest: '4' },
  'Storybook 11 with Vitest 5': { storybook: '11', vitest: '5', node: process.env.NODE_24_BIN },
};

test.for(Object.entries(VITEST_CASES))(
  '%s',
  { timeout: 900_000 },
  async ([, { storybook, vitest, node }], { skip }) => {
    skip(storybook === '11' && !node && parseInt(process.versions.node) < 22, NEEDS_NODE);
    const project = makeProject(null, vitestFiles());
    project.write('vitest.config.js', project.read('vitest.config.js').replace(/ {2}server: .*/, ''));
    project.env = { ...OUTSIDE_VITEST, ...(node && { PATH: `${node}:${process.env.PATH}` }) };
    const npx = (...args) => project.exec('npx', ['--no', '--', ...args]);
    const packages = [
      ...['storybook', '@storybook/react-vite', '@storybook/addon-vitest'].map((name) => `${name}@${storybook}`),
      ...['vitest', '@vitest/browser-playwright'].map((name) => `${name}@${vitest}`),
      ...[...REACT, 'vite', 'playwright', tarball],
    ];
    await project.exec('npm', ['install', '--no-audit', '--no-fund', '--save-dev', ...packages], { reject: true });
    for (const args of [['init'], ['run'], ['accept', '--all', '--reason', 'first']])
      expect(await npx('design-gate', ...args)).toMatchObject({ exitCode: 0 });

    expect(await npx('vitest', 'run')).toMatchObject({ exitCode: 0, all: expect.stringContaining('4 passed') });
    expect(Object.values(project.outcomes())).toEqual(Array(4).fill('pass'));
    project.write('src/chip.jsx', chipSource('#115e59'));
    expect(await npx('vitest', 'run')).toMatchObject({
      exitCode: 1,
      all: expect.stringMatching(/FAIL .* > Plain[^]*background #0f766e → #115e59[^]*Tests +1 failed/),
    });
    expect(project.list('.vitest*/**/*.png')).toHaveLength(6);

    const running = project.exec('node', ['node_modules/.bin/vitest', 'run']);
    await expect.poll(() => descendantsOf(running.pid).map(commandOf).join()).toMatch(/private-server.* dev /);
    const family = descendantsOf(running.pid);
    running.kill('SIGINT');
    await running;
    await expect.poll(() => stillRunning(family)).toEqual([]);
  },
);

test("--changed follows Webpack's module graph", { timeout: 900_000 }, async () => {
  const project = makeProject({}, graphFiles('@storybook/react-webpack5'));
  const packages = ['storybook@10.6', '@storybook/react-webpack5@10.6', ...REACT];
  await project.exec('npm', ['install', '--no-audit', '--no-fund', '--save-dev', ...packages], { reject: true });
  project.commit();
  await project.exec('npx', ['--no', '--', 'storybook', 'build', '--stats-json', '-o', 'built'], { reject: true });
  for (const [name, stories, change] of CHANGES) expect.soft(await takenAfter(project, change), name).toBe(stories);
});

test(
  'Code Connect and variables gate light and dark from one frame',
  { timeout: 900_000 },
  async ({ onTestFinished }) => {
    const [project, figma] = [
      makeProject(null, { ...themedFiles(), 'public/button.css': buttonCss({ fill: '#1e1e1e' }) }),
      await serveKit(),
    ];
    onTestFinished(figma.close);
    project.env = figma.env;
    await project.exec(
      'npm',
      [
        'install',
        '--no-audit',
        '--no-fund',
        '--save-dev',
        'storybook@10.6',
        '@storybook/react-vite@10.6',
        ...REACT,
        'vite',
        tarball,
      ],
      { reject: true },
    );
    const gate = (...args) => project.exec('npx', ['--no', 'design-gate', ...args]);
    for (const command of ['init', 'import downloads/Color.zip', 'figma sync'])
      expect(await gate(...command.split(' '))).toMatchObject({ exitCode: 0 });
    expect((await gate('run')).stdout).toMatch(
      /should be var\(--kit-color-background-brand\)\) at public\/button.css:16/,
    );
    expect(project.outcomes()).toEqual({ 'button--small--light': 'pass', 'button--small--dark': 'fail layers' });
  },
);
