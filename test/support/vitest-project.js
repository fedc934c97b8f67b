import { browserPath } from './browser.js';
import { ROOT } from './paths.js';

export const chipSource = (fill) =>
  `import React from 'react';\nexport const Chip = ({ fill = '${fill}' }) => <div className="chip" style={{ width: 120, height: 48, borderRadius: 12, background: fill }}><svg width="48" height="48"><circle cx="24" cy="24" r="8" fill="#fff" /></svg></div>;\n`;

const launchOptions = {
  executablePath: browserPath(),
  args: ['--disable-background-networking'],
};

/** A React project as Storybook sets it up for Vitest, with an atom, a molecule that is built from it, and a third story. */
export const vitestFiles = () => ({
  'package.json': { name: 'ui', private: true, type: 'module' },
  '.gitignore': 'node_modules\n',
  '.storybook/main.js': `export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'], addons: ['@storybook/addon-vitest'], core: { disableWhatsNewNotifications: true } };`,
  '.storybook/preview.js': 'export default {};',
  'vitest.config.js': `import { storybookTest } from '@storybook/addon-vitest/vitest-plugin';
import { playwright } from '@vitest/browser-playwright';
const browser = { enabled: true, headless: true, screenshotFailures: false, provider: playwright({ launchOptions: ${JSON.stringify(launchOptions)} }), instances: [{ browser: 'chromium' }] };
export default {
  server: { fs: { allow: ['.', ${JSON.stringify(`${ROOT}/node_modules`)}] } },
  optimizeDeps: { include: ['react', 'react/jsx-dev-runtime'] },
  test: { projects: [
    { extends: true, plugins: [storybookTest({ configDir: '.storybook', tags: { skip: ['later'] } })], test: { name: 'storybook', browser } },
    { test: { name: 'unit', include: ['src/*.test.js'] } },
  ] },
};`,
  'src/sum.test.js': "import { expect, test } from 'vitest';\ntest('adds', () => expect(1 + 1).toBe(2));",
  'src/chip.jsx': chipSource('#0f766e'),
  'src/chip.stories.jsx': `import { Chip } from './chip.jsx';
export default { title: 'Chip', component: Chip };
export const Plain = { parameters: { designGate: { modes: { light: {}, dark: { colorScheme: 'dark' } }, invariants: { 'fake-theme': 'off' } } } };
export const Red = { args: { fill: '#b91c1c' } };
export const Later = { args: { fill: '#1d4ed8' }, tags: ['later'] };`,
  'src/row.stories.jsx': `import React from 'react';
import { Chip } from './chip.jsx';
export default { title: 'Row' };
export const Pair = { parameters: { designGate: { builtFrom: ['chip--plain'] } }, render: () => <div style={{ display: 'flex' }}><Chip /><Chip /></div> };`,
});

/** This suite's own Vitest must not show through to a project's. */
export const OUTSIDE_VITEST = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(VITEST|TEST$)/.test(name))
    .map((name) => [name, undefined]),
);
