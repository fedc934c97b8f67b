// A team's own set-up: Code Connect and variables, with no link in any story, and a set that is drawn in light only.
import { zipSync } from 'fflate';
import { drawNode, modeFile, nodeOf, variableId } from '../../scripts/draw-node.js';
import { FONT_CSS } from './fonts.js';
import { listen } from './server.js';

const LIGHT = { 'background/brand/default': '#1e1e1e', 'text/on-brand': '#f5f5f5', 'text/default': '#1e1e1e' };
const DARK = { 'background/brand/default': '#f3f3f3', 'text/on-brand': '#1e1e1e', 'text/default': '#ffffff' };
const SYNTAX = { 'text/on-brand': 'var(--ink-inverse)' };
const bound = (name) => ({ hex: LIGHT[name], id: variableId(name) });

export const variablesZip = (dark = DARK) =>
  Buffer.from(
    zipSync({
      'Kit Light.tokens.json': Buffer.from(modeFile('Kit Light', LIGHT, SYNTAX)),
      'Kit Dark.tokens.json': Buffer.from(modeFile('Kit Dark', dark, SYNTAX)),
    }),
  );

const variants = Object.entries({ Regular: 16, Compact: 12 }).map(([density, size], at) =>
  nodeOf({
    id: `2:${at}`,
    name: `Density=${density}`,
    type: 'COMPONENT',
    fill: bound('background/brand/default'),
    radius: 8,
    padding: [8, 16],
    children: [{ name: 'Label', text: 'Continue', size, lineHeight: 24, colour: bound('text/on-brand') }],
  }),
);

export async function serveKit() {
  const document = { id: '1:1', name: 'Button', type: 'COMPONENT_SET', children: variants };
  const server = await listen(async ({ url }, response) => {
    const variant = variants.find(({ id }) => url === `/${id}`);
    const images = Object.fromEntries(variants.map(({ id }) => [id, `${server.url}/${id}`]));
    response.end(
      variant
        ? await drawNode(variant)
        : JSON.stringify({ version: '1', file: {}, images, nodes: { '1:1': { document } } }),
    );
  });
  return { ...server, env: { FIGMA_TOKEN: 'test', DESIGN_GATE_FIGMA_API: server.url } };
}

export const buttonCss = ({ fill = 'var(--kit-color-background-brand)', darkInk = '#1e1e1e' } = {}) => `:root {
  --kit-color-text-default: #1e1e1e;
  --kit-color-background-brand: #1e1e1e;
  --ink-inverse: #f5f5f5;
}
[data-theme='dark'] {
  --kit-color-text-default: #ffffff;
  --kit-color-background-brand: #f3f3f3;
  --ink-inverse: ${darkInk};
  background: #111;
}
.button {
  display: inline-block;
  padding: 8px 16px;
  border-radius: 8px;
  background: ${fill};
  color: var(--ink-inverse);
  font: 16px/24px Inter;
}
.button.sm {
  font-size: 12px;
}
`;

export const themedFiles = () => ({
  'package.json': { name: 'kit', private: true, type: 'module' },
  '.gitignore': 'node_modules\nstorybook-static\n',
  '.storybook/main.js': `export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'], staticDirs: ['../public'] };\n`,
  '.storybook/preview-head.html':
    '<link rel="stylesheet" href="./fonts.css"><link rel="stylesheet" href="./button.css">',
  '.storybook/preview.js': `export default {
  initialGlobals: { theme: 'light' },
  parameters: { designGate: { modes: { light: { theme: 'light' }, dark: { theme: 'dark' } } } },
  decorators: [(Story, { globals }) => ((document.documentElement.dataset.theme = globals.theme), Story())],
};\n`,
  'public/fonts.css': FONT_CSS,
  'public/button.css': buttonCss(),
  'figma.config.json': {
    codeConnect: {
      documentUrlSubstitutions: { '<BUTTON>': 'https://figma.com/design/AAAAAAAAAAAAAAAAAAAAAA?node-id=1-1' },
    },
  },
  'src/index.js': `export * from './Button.jsx';`,
  'src/Button.jsx': `import React from 'react';\nexport const Button = ({ size }) => <div className={'button ' + size}>Continue</div>;`,
  'src/Button.figma.tsx': `import { Button } from '.';\nfigma.connect(Button, '<BUTTON>', { props: { size: figma.enum('Density', { Regular: 'md', Compact: 'sm' }) } });`,
  'src/Button.stories.jsx': `import { Button } from './Button.jsx';\nexport default { title: 'Button', component: Button };\nexport const Small = { args: { size: 'sm' } };`,
  'downloads/Color.zip': variablesZip(),
});
