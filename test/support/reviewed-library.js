import { makeProject } from './project.js';

export const ODD_MODE = 'night #1 100%';
const KINDS = ['Alert', 'Banner', 'Button', 'Card', 'Field', 'Menu', 'Tab', 'Tag', 'Tile', 'Toast'];

const theme = (brand, more = '') => `:root { --brand: ${brand}; --radius: 6px; }
body { font: 14px/20px sans-serif; } [data-theme=dark] body { background: #111; color: #eee; }
.item { display: inline-flex; gap: 8px; align-items: center; padding: 10px 14px; border: 2px solid var(--brand); border-radius: var(--radius); }
.item h3 { margin: 0; font-size: 14px; font-weight: 400; }
.button, .tag { background: var(--brand); color: #fff; } .tab { color: var(--brand); } .banner { width: 900px; }
.spinner { width: 10px; height: 10px; background: var(--brand); }
.screen { display: grid; place-items: center; height: 100vh; background: #e2e8f0; }
.dialog { position: fixed; inset: 0; width: 200px; height: 100px; margin: auto; background: #334155; }
${more}`;

/** The stories in which the new brand colour hides a second change. */
export const HIDDEN = ['banner--s-1', 'button--s-1', 'card--s-1'];

const storyFile = (kind, each) => `import { item } from './item.jsx';
export default { title: '${kind}', render: (_, { id }) => item('${kind}', id) };
${Array.from({ length: each }, (_, at) => `export const S${at} = {};`).join('\n')}`;

const OTHERS = `import React from 'react';
import { item } from './item.jsx';
export default { title: 'All' };
export const Blocked = { parameters: { designGate: { builtFrom: ['button--s-0'] } }, render: (_, { id }) => item('Page', id) };
export const Dialog = { render: () => <><p>Behind</p><div className="dialog" /></> };
export const Modes = { parameters: { designGate: { modes: { light: {}, '${ODD_MODE}': { theme: 'dark' } } } }, render: (_, { id }) => item('Stat', id) };
export const Screen = { parameters: { layout: 'fullscreen' }, render: () => <div className="screen"><b>Middle</b></div> };
export const Skipped = { parameters: { designGate: { skip: true } }, render: () => <p>None</p> };
export const Spinner = { render: () => <div className="spinner" /> };`;

/** A library with baselines, after a run in which its brand colour has changed. It is built and published in `built`. */
export async function reviewedLibrary(kinds, each) {
  const project = makeProject(
    {},
    {
      'package.json': { type: 'module' },
      '.gitignore': 'node_modules\n.design-gate\nbuilt\nDownloads\n',
      '.storybook/main.js': `export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'], staticDirs: ['../public'], addons: ['storybook-addon-design-gate'], core: { disableWhatsNewNotifications: true }, features: { sidebarOnboardingChecklist: false } };`,
      '.storybook/preview.js':
        "export default { globalTypes: { theme: { toolbar: { title: 'Theme', items: ['light', 'dark'] } } }, initialGlobals: { theme: 'light' }, decorators: [(story, { globals }) => ((document.documentElement.dataset.theme = globals.theme), story())] };",
      '.storybook/preview-head.html': '<link rel="stylesheet" href="./theme.css"><script src="./icons.js"></script>',
      'public/theme.css': theme('#0f766e'),
      'public/icons.js': 'window.ICONS = {};',
      'src/item.jsx': `import React from 'react';
export const item = (kind, id) => (
  <div className={'item ' + kind.toLowerCase()} data-story={id}>
    <svg width="12" height="12" viewBox="0 0 16 16" fill="none" stroke="currentColor" strokeWidth="2"><path d={window.ICONS[id] ?? 'M3 8l4 4 6-8'} /></svg>
    <h3>{kind} {id.split('-').at(-1)}</h3>
  </div>
);`,
      'src/All.stories.jsx': OTHERS,
      ...Object.fromEntries(KINDS.slice(0, kinds).map((kind) => [`src/${kind}.stories.jsx`, storyFile(kind, each)])),
    },
  ).linkPackages();
  project.commit();
  const build = ['node_modules/.bin/storybook', 'build', '--quiet', '-o', 'built'];
  await project.exec(process.execPath, build, { reject: true });
  await project.cli('run', '--dir', 'built');
  await project.cli('accept', '--all', '--reason', 'first baselines');
  const [weight, icon, shift] = HIDDEN;
  for (const folder of ['public', 'built']) {
    const more = `[data-story=${weight}] h3 { font-weight: 700 } [data-story=${shift}] { border-radius: 0 }`;
    project.write(`${folder}/theme.css`, theme('#7c3aed', more));
    project.write(`${folder}/icons.js`, `window.ICONS = { '${icon}': 'M3 4l10 8M13 4l-10 8' };`);
  }
  project.commit();
  await project.cli('run', '--dir', 'built', '--reporter', 'html');
  await project.cli('publish', 'built');
  return project;
}
