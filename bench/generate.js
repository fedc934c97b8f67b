import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const STORIES_PER_FILE = 10;
/** Later files repeat the look of these, so that a large project can borrow the baselines of a small one. */
export const DISTINCT_FILES = 30;
const dist = (file) => pathToFileURL(join(import.meta.dirname, '..', 'dist', file)).href;

const storyFile = (file, ownCss) => `import React from 'react';
${ownCss ? `import './set-${file}.css';` : ''}
const Card = ({ title, hue, rows }) => (
  <div className="card set-${file}">
    <h3>{title}</h3>
    {Array.from({ length: rows }, (_, row) => <p key={row}>Order {hue + row} ships on Monday, in two parcels</p>)}
    <button style={{ background: \`hsl(\${hue} 70% 24%)\` }}>Open</button>
  </div>
);
export default { title: 'Set ${file}', component: Card };
${Array.from({ length: STORIES_PER_FILE }, (_, at) => `export const Card${at} = { args: { title: 'Set ${file % DISTINCT_FILES}', rows: ${at + 1}, hue: ${((file % DISTINCT_FILES) * 7 + at * 31) % 360} } };`).join('\n')}
`;

const preview = `import './cards.css';
document.documentElement.toggleAttribute('data-changed', !!import.meta.env.STORYBOOK_CHANGED);
export default {};
`;

const css = `.card { width: 320px; padding: 16px; border: 1px solid #ccd; border-radius: 8px; font: 14px/20px sans-serif; }
.card h3, .card p { margin: 0 0 8px; font-size: 14px; }
.card button { display: block; width: 72px; height: 32px; border: 0; border-radius: 6px; color: #fff; }
[data-changed] .card h3 { color: #1d4ed8; }
`;

const jestConfig = (browser, wrap) => `import { getJestConfig } from '@storybook/test-runner';
${wrap ? `import { withDesignGate } from '${dist('jest.js')}';` : ''}
const config = getJestConfig();
config.testEnvironmentOptions['jest-playwright'].launchOptions = { executablePath: ${JSON.stringify(browser)} };
config.rootDir = process.cwd();
export default ${wrap ? 'withDesignGate(config)' : 'config'};
`;

const snapshotHook = `import { waitForPageReady } from '@storybook/test-runner';
import { toMatchImageSnapshot } from 'jest-image-snapshot';
export default {
  setup: () => expect.extend({ toMatchImageSnapshot }),
  async postVisit(page, { id }) {
    await waitForPageReady(page);
    expect(await page.screenshot()).toMatchImageSnapshot({ customSnapshotsDir: process.cwd() + '/snapshots', customSnapshotIdentifier: id });
  },
};
`;

const vitestConfig = (browser, setupFiles) => `import { storybookTest } from '@storybook/addon-vitest/vitest-plugin';
import { playwright } from '@vitest/browser-playwright';
export default {
  plugins: [storybookTest({ configDir: '.storybook' })],
  server: { fs: { allow: [${JSON.stringify(import.meta.dirname)}] } },
  test: {
    api: { allowWrite: true },
    setupFiles: ${JSON.stringify(setupFiles)},
    browser: { enabled: true, headless: true, api: { allowWrite: true }, provider: playwright({ launchOptions: { executablePath: ${JSON.stringify(browser)}, args: ['--disable-background-networking'] } }), instances: [{ browser: 'chromium' }] },
  },
};
`;

const vitestSetup = `import { afterEach, expect } from 'vitest';
import { page } from 'vitest/browser';
afterEach(() => expect(page.elementLocator(document.querySelector('.card'))).toMatchScreenshot());
`;

/** A project of small React stories, with one Storybook config folder for each way of running the test-runner. */
export function generateProject(folder, browser, { stories = 0, ownCss = false, more = {} }) {
  rmSync(folder, { recursive: true, force: true });
  const main = (addons = []) =>
    `export default { framework: '@storybook/react-vite', stories: ['../stories/*.stories.jsx'], addons: ${JSON.stringify(addons)}, core: { disableTelemetry: true } };\n`;
  const files = {
    '.git/HEAD': '',
    'package.json': '{ "type": "module" }',
    'design-gate.json': '{}',
    'no-layers.json': '{ "layers": false }',
    '.storybook/main.js': main([dist('preset.js')]),
    '.storybook/preview.js': preview,
    '.storybook/cards.css': css,
    'plain/main.js': main(),
    'plain/test-runner-jest.config.js': jestConfig(browser, false),
    'snapshot/main.js': main(),
    'snapshot/test-runner-jest.config.js': jestConfig(browser, false),
    'snapshot/test-runner.js': snapshotHook,
    'hook/main.js': main(),
    'hook/test-runner-jest.config.js': jestConfig(browser, true),
    'hook/test-runner.js': `import { withDesignGate } from '../../../../dist/test-runner.js';\nexport default withDesignGate();\n`,
    'vitest.config.js': vitestConfig(browser, ['./screenshot.js']),
    'plain-vitest.config.js': vitestConfig(browser, []),
    'screenshot.js': vitestSetup,
    ...more,
  };
  for (let file = 0; file < stories / STORIES_PER_FILE; file++) {
    files[`stories/set-${file}.stories.jsx`] = storyFile(file, ownCss);
    if (ownCss) files[`stories/set-${file}.css`] = `.set-${file} p { color: #334155; }\n`;
  }
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}
