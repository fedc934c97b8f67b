import { expect } from 'vitest';

export const tokensCss = (brand) => `:root {\n  --brand: ${brand};\n}\n`;

export const storyFile = (title, stories, imports = '') =>
  `${imports}export default { title: '${title}' };\n${Object.entries(stories)
    .map(([name, markup]) => `export const ${name} = { render: () => ${markup} };\n`)
    .join('')}`;

const mix = (fill) => `style={{ width: 120, height: 48, ${fill} }}`;

/** A workspace whose Storybook, in packages/ui, takes its tokens from another package. */
export const workspaceFiles = (framework = '@storybook/react-vite') => ({
  '.gitignore': 'node_modules\n.design-gate\n.env.local\ngenerated.css\n',
  'packages/tokens/package.json': { name: '@team/tokens', version: '1.0.0' },
  'packages/tokens/tokens.css': tokensCss('#0f766e'),
  'packages/ui/design-gate.json': {},
  'packages/ui/.storybook/main.js': `export default { framework: '${framework}', stories: ['../src/*.stories.jsx'] };\n`,
  'packages/ui/.storybook/preview.js': "import '@team/tokens/tokens.css';\nexport default {};\n",
  'packages/ui/src/chip.css': '.chip { width: 120px; height: 48px; background: var(--brand); }\n',
  'packages/ui/src/chip.stories.jsx': storyFile(
    'Chip',
    { Plain: '<div className="chip" />', Labelled: '<div className="chip">New</div>' },
    "import React from 'react';\nimport './chip.css';\n",
  ),
  'packages/ui/src/note.stories.jsx': storyFile(
    'Note',
    { Short: '<p>A note</p>', Tile: `<div ${mix("background: '#334155'")} />` },
    "import React from 'react';\n",
  ),
});

/** From a token edit on a branch, through its sign-off and a further edit, to the merge. `ui` is the Storybook's package. */
export async function editSignOffAndMerge(project, ui) {
  const run = (against = 'main') => ui.cli('run', '--against', against);
  const paint = (brand) => project.write('packages/tokens/tokens.css', tokensCss(brand));
  const chips = () => [ui.outcomes()['chip--plain'], ui.outcomes()['chip--labelled']];
  project.git('checkout', '-q', '-b', 'brand');
  paint('#1d4ed8');
  project.commit();
  const first = await run();
  expect(first.exitCode, first.all).toBe(1);
  expect(first.stderr).toMatch(/Building the base, main \(\w{8}\)/);
  expect(ui.verdict().causes).toMatchObject([
    { text: '--brand #0f766e → #1d4ed8', rungs: ['chip--labelled', 'chip--plain'] },
  ]);
  expect(ui.outcomes()['note--short']).toBe('pass');
  expect(project.git('status', '--porcelain')).toBe('');

  const accept = () => ui.cli('accept', '--cause', ui.verdict().causes[0].id, '--reason', 'new brand');
  await accept();
  expect(ui.verdict().overall).toBe('pass');
  expect(ui.list('design-ref/**')).toEqual(Array(2).fill(expect.stringMatching(/^design-ref.accepted.chip--.*json$/)));
  project.commit();
  const second = await run();
  expect([second.exitCode, second.stderr.includes('the base'), chips()]).toEqual([
    0,
    false,
    ['pass accepted', 'pass accepted'],
  ]);

  // A branch on top of it is judged against either.
  project.git('checkout', '-q', '-b', 'stacked');
  paint('#be123c');
  expect((await run()).stdout).toContain('--brand #0f766e → #be123c');
  expect(chips()).toEqual(['fail ratio', 'fail ratio']);
  expect((await run('brand')).stdout).toContain('--brand #1d4ed8 → #be123c');
  await accept();
  project.commit();
  expect((await run()).exitCode).toBe(0);

  project.git('checkout', '-q', 'main');
  project.git('merge', '-q', '--no-ff', '-m', 'merge', 'stacked');
  expect([(await run()).exitCode, chips()]).toEqual([0, ['pass', 'pass']]);
  await ui.cli('prune', '--dir', '.design-gate/storybook', '--delete');
  expect(ui.list('design-ref/**')).toEqual([]);
  project.commit();
  return first;
}
