import { afterAll, beforeAll, expect, test } from 'vitest';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
afterAll(() => site.close());

/** Runs one story with these modes, each of which shows its markup. */
function run(project, pages, ...args) {
  const modes =
    pages && Object.fromEntries(Object.entries(pages).map(([mode, markup]) => [mode, { markup, viewport: 400 }]));
  site.knobs = { parameters: { designGate: { modes } } };
  return project.cli('run', '--url', site.url, 'markup--page', ...args);
}

async function baselined(pages) {
  const project = makeProject();
  const { stdout, exitCode } = await run(project, pages);
  expect([exitCode, stdout.split('\n').at(-1)]).toEqual([0, expect.stringMatching(/^NOTHING COMPARED/)]);
  await project.cli('accept', '--all', '--reason', 'first');
  return project;
}

test('a first mode is a rename, whose baseline moves with its record', async () => {
  const project = await baselined();
  const { stdout } = await run(project, { light: '' });
  expect(stdout).toContain('Renamed (1): markup--page → markup--page--light');
  await project.cli('accept', '--renames');
  expect(project.list('design-ref/baselines/*.png')).toEqual(['design-ref/baselines/markup--page--light.png']);
  expect(project.json('design-ref/baselines/markup--page--light.json').reason).toBe('first');
  expect((await run(project, { light: '' }, '--require-reference')).exitCode).toBe(0);
  await project.cli('accept', '--undo');
  expect(project.list('design-ref/baselines/*.png')).toEqual(['design-ref/baselines/markup--page.png']);
});

test('a story that gains modes gives its export to the first', async () => {
  const project = makeProject({}, { 'design-ref/markup--page@2x.png': await chipDesign() });
  const chip = (fill) =>
    `<div style="width: 120px; height: 48px; border-radius: 12px; background: ${fill}"><svg width="48" height="48"><circle cx="24" cy="24" r="8" fill="#fff"/></svg></div>`;
  await run(project, { light: chip('#0f766e'), dark: chip('#115e59') });
  await project.cli('accept', '--renames');
  expect(project.list('design-ref/*.png')).toEqual(['design-ref/markup--page--light@2x.png']);
});

test('a rename does not hide a change, and an unlike story is simply new', async () => {
  const line = (colour) => `<p style="width: 200px">Read <a style="color: ${colour}">the guide</a> first</p>`;
  const project = await baselined({ old: line('#1d4ed8') });
  const { exitCode, stdout } = await run(project, { renamed: line('#dc2626'), other: '<h1>Something else</h1>' });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/unused baseline of markup--page--old[^]*#1d4ed8 → #dc2626/);
  expect(project.outcomes()['markup--page--other']).toBe('skipped no-reference');
  await project.cli('accept', '--renames');
  expect(project.rung('markup--page--renamed').pass).toBe(false);
});

test('a backdrop that fills the viewport is cropped away, and a story wider than the viewport is pointed out', async () => {
  const button = '<button style="all: unset; display: block; width: 80px; height: 30px; background: #0f766e"></button>';
  const project = await baselined({
    grey: `<style>#storybook-root { min-height: 100vh; background: #eee }</style>${button}`,
    wide: '<div style="width: 500px; height: 30px; background: #0f766e"></div>',
  });
  expect(project.rung('markup--page--grey').capture.width).toBeLessThan(200);
  expect(project.rung('markup--page--wide').findings).toMatchObject([{ rule: 'too-wide', severity: 'warn' }]);
  await run(project, { grey: `<style>#storybook-root { min-height: 100vh; background: #ddd }</style>${button}` });
  expect(project.rung('markup--page--grey').pass).toBe(false);
});
