import { makeProject } from './project.js';

const KINDS = ['Button', 'Badge', 'Card', 'Alert', 'Field', 'Tab', 'Tag', 'Tile', 'Toast', 'Row'];
const CHECK = 'M3 8l4 4 6-8';
export const CROSS = 'M3 4l10 8M13 4l-10 8';

export const theme = ({ brand = '#0f766e', radius = 6, more = '' } = {}) => `
:root { --brand: ${brand}; --radius: ${radius}px; }
.item { display: inline-flex; gap: 8px; align-items: center; padding: 10px 14px; font: 14px/20px sans-serif; border: 1px solid #94a3b8; }
.button, .badge, .tab, .tag { background: var(--brand); color: #fff; }
.button, .card, .alert, .field, .tile { border-radius: var(--radius); }
.toast { color: var(--brand); }
${more}`;

/** What a story shows instead of its usual count or icon, by its id. */
export const content = (edits = {}) => `window.EDITS = ${JSON.stringify(edits)};`;

const storyFile = (kind) => `
import { item } from './item.jsx';
export default { title: '${kind}', render: (_, { id }) => item('${kind}', id) };
${Array.from({ length: 10 }, (_, at) => `export const S${at} = {};`).join('\n')}`;

/** A built library of 100 stories on two tokens. `built/theme.css` and `built/content.js` change it with no new build. */
export async function buildLibrary() {
  const project = makeProject(
    {},
    {
      'package.json': { type: 'module' },
      '.gitignore': 'node_modules\n.design-gate\nbuilt\n',
      '.storybook/main.js': `export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'], staticDirs: ['../public'], addons: ['storybook-addon-design-gate'] };`,
      '.storybook/preview-head.html': '<link rel="stylesheet" href="./theme.css"><script src="./content.js"></script>',
      'public/theme.css': theme(),
      'public/content.js': content(),
      'src/item.jsx': `import React from 'react';
export function item(kind, id) {
  const { icon = '${CHECK}', count = id.at(-1) } = window.EDITS[id] ?? {};
  return (
    <div className={'item ' + kind.toLowerCase()} data-story={id}>
      <svg width="16" height="16" fill="none" stroke="currentColor" strokeWidth="2"><path d={icon} /></svg>
      <span>{kind + ' ' + count}</span>
    </div>
  );
}`,
      ...Object.fromEntries(KINDS.map((kind) => [`src/${kind}.stories.jsx`, storyFile(kind)])),
    },
  ).linkPackages();
  const build = ['node_modules/.bin/storybook', 'build', '--quiet', '-o', 'built'];
  await project.exec(process.execPath, build, { reject: true });
  return project;
}
