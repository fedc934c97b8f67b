// @module-tag long
// The panel under `storybook dev`, for a team with variables, and for one that compares with a commit.
import { chmodSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { keepScreenshot, launchBrowser } from '../support/browser.js';
import { startDev } from '../support/dev-storybook.js';
import { openPanel, sign } from '../support/panel.js';
import { makeProject } from '../support/project.js';
import { buttonCss, serveKit, themedFiles } from '../support/themed-project.js';

const noteStory = (colour) => `import React from 'react';
export default { title: 'Note' };
export const Plain = { render: () => <p style={{ width: 90, padding: 8, background: '${colour}', color: '#fff' }}>Saved</p> };`;

let browser, project, figma, server, editor;
beforeAll(async () => {
  [browser, figma] = await Promise.all([launchBrowser(), serveKit()]);
  editor = makeProject(null, { code: '#!/bin/sh\necho "$@" > "$0.log"\n' });
  chmodSync(editor.path('code'), 0o755);
  project = makeProject(null, {
    ...themedFiles(),
    'public/button.css': buttonCss({ fill: '#1e1e1e' }),
    'src/Note.stories.jsx': noteStory('#0f766e'),
  }).linkPackages();
  project.env = { ...figma.env, LAUNCH_EDITOR: editor.path('code'), DESIGN_GATE_CACHE: makeProject(null).dir };
  await project.cli('init');
  server = await startDev(project);
  await project.cli('figma', 'sync', '--url', server.url);
  project.commit();
});
afterAll(() => Promise.all([server.stop(), browser.close(), figma.close()]));

test("dropped variables gate the dark theme, and a note's line opens in the editor", async () => {
  await project.cli('run', '--url', server.url, 'button--*');
  expect(project.outcomes()['button--small--dark']).toBe('skipped no-reference');
  const { page, panel, drop, sees, crashes } = await openPanel(browser, server.url, 'button--small');
  await drop(project.path('downloads/Color.zip'));
  await sees('Imported Color: 3 variables');
  expect(project.outcomes()['button--small--dark']).toBe('fail layers');
  await panel.getByRole('link', { name: 'public/button.css:16' }).first().click();
  await expect.poll(() => editor.has('code.log') && editor.read('code.log')).toContain('public/button.css:16');
  await keepScreenshot(page, 'dev-theme');
  expect(crashes).toEqual([]);
});

test('a commit in the config is what the panel compares with, and a sign-off stores no image', async () => {
  project.write('design-gate.json', { ...project.json('design-gate.json'), against: 'main' });
  project.commit();
  project.git('config', 'user.name', 'test');
  project.git('switch', '-q', '-c', 'blue');
  // Only a dev server shows the first colour.
  project.write(
    'src/Note.stories.jsx',
    noteStory('#1d4ed8').replace("'#1d4ed8'", "(import.meta.env.DEV ? '#a16207' : '#1d4ed8')"),
  );
  const images = project.list('design-ref/**/*.png');
  const { page, press, sees } = await openPanel(browser, server.url, 'note--plain');
  await press('Run story');
  await sees('#0f766e');
  expect(project.rung('note--plain--light')).toMatchObject({ pass: false, changes: [{ to: '#1d4ed8' }] });
  await keepScreenshot(page, 'dev-against');
  await sign({ press, page }, 'Accept', 'blue');
  await expect.poll(() => project.list('design-ref/accepted/**')).toHaveLength(1);
  expect(project.list('design-ref/**/*.png')).toEqual(images);
});
