// @module-tag long
import { afterEach, beforeEach, expect, test } from 'vitest';
import { PASSWORD, serveApp } from '../support/app.js';
import { FIXTURE_BUILD } from '../support/paths.js';
import { makeProject } from '../support/project.js';
import { listen } from '../support/server.js';

let app;
beforeEach(async () => void (app = await serveApp()));
afterEach(() => app.close());

const themed = (theme) => ({ id: theme, theme, actions: [{ type: 'click', selector: `#${theme}` }] });
const CART = { id: 'cart', path: '/cart', readySelector: 'h1' };

function appProject(routes) {
  const project = makeProject({ timeout: 4000, routes: app.routes(routes) });
  project.env.APP_PASSWORD = PASSWORD;
  return project;
}

const everything = (project) => project.list('**').map(project.read).join();

test('routes are captured signed in, at every viewport, with their evidence', async () => {
  app.defects.wide = true;
  const project = appProject({ cases: [CART, { id: 'welcome', path: '/welcome', signedOut: true }] });
  expect((await project.cli('run', '--reporter', 'markdown')).exitCode).toBe(0);
  expect(app.visits.lastIndexOf('GET /welcome')).toBeLessThan(app.visits.indexOf('GET /login'));
  const ids = ['cart', 'welcome'].flatMap((id) =>
    ['desktop', 'mobile', 'reflow', 'tablet'].map((viewport) => `${id}--default--${viewport}`),
  );
  expect(project.json('.design-gate/evidence/MANIFEST.json').shots).toEqual(
    ids.map((id) => ({
      id,
      file: `${id}.png`,
      bytes: project.bytes(`.design-gate/evidence/${id}.png`).length,
      status: 'skipped',
    })),
  );
  expect(project.read('.design-gate/evidence/FINDINGS.md').match(/^- /gm)).toHaveLength(8);
  expect(project.rung('cart--default--reflow').findings).toMatchObject([
    { rule: 'reflow', text: expect.stringContaining('376 px wide') },
  ]);
  expect(project.read('.design-gate/report.md')).toContain('cart--default--mobile');
  const metadata = project.read('.design-gate/evidence/cart--default--mobile.meta.json');
  expect(JSON.parse(metadata)).toMatchObject({
    case: 'cart',
    state: 'default',
    viewport: { width: 375, height: 812 },
    colorScheme: 'light',
    fullPage: true,
    dirty: false,
  });
  expect(metadata).not.toMatch(/http|\/cart|h1/);

  const evidence = () => project.list('.design-gate/evidence/**').map(project.bytes);
  const before = evidence();
  project.env.APP_PASSWORD = 'wrong secret 7';
  const stopped = await project.cli('run');
  expect(stopped).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('login-failed') });
  expect(evidence()).toEqual(before);
  expect(everything(project) + stopped.all).not.toMatch(/wrong secret 7|correct horse/);
});

test('a theme switch that does nothing fails, and a review is needed when asked for', async () => {
  app.defects.deadTheme = 'sepia';
  const project = appProject({ viewports: {}, cases: [{ ...CART, states: ['light', 'dark', 'sepia'].map(themed) }] });
  await project.cli('run', '--route', 'cart', '--require-review');
  expect(project.outcomes()).toEqual({
    'cart--light--reflow': 'fail not-reviewed',
    'cart--dark--reflow': 'fail fake-theme',
    'cart--sepia--reflow': 'fail fake-theme',
  });
  await project.cli('note', 'cart--light--reflow', 'the total is readable');
  expect(project.rung('cart--light--reflow').status).toBe('skipped');
  expect(project.read('.design-gate/evidence/FINDINGS.md')).toMatch(
    /cart--light--reflow.*, reviewed\).*the total is readable/,
  );
});

test('leaving the origin fails the rung before a request is made, and a bounce to the sign-in page stops the run', async () => {
  let strayed = 0;
  const other = await listen((_, response) => response.end(String(++strayed)));
  app.defects.away = other.url;
  const project = appProject({
    viewports: {},
    cases: [{ id: 'away', path: '/away' }, { id: 'admin', path: '/admin' }, CART],
  });
  await project.cli('run').finally(other.close);
  expect(project.outcomes()).toEqual({
    'away--default--reflow': 'fail off-origin',
    'admin--default--reflow': 'error login-failed',
    'cart--default--reflow': 'error login-failed',
  });
  expect(strayed).toBe(0);
});

test('a login that is kept in session storage holds for each rung', async () => {
  const project = appProject({
    viewports: {},
    login: { path: '/spa', actions: [{ type: 'click', selector: 'button' }], successSelector: 'h1' },
    cases: [{ id: 'account', path: '/spa', readySelector: 'h1' }],
  });
  await project.cli('run');
  expect(project.outcomes()).toEqual({ 'account--default--reflow': 'skipped no-reference' });
});

test('an app that scrolls inside its shell is seen to the end', async () => {
  const project = makeProject({ rungs: [{ id: 'orders', url: `${app.url}/shell` }] });
  await project.cli('run', 'orders');
  await project.cli('accept', '--all', '--reason', 'first');
  app.defects.total = '$48.09';
  await project.cli('run', 'orders');
  expect(project.rung('orders')).toMatchObject({ pass: false, notes: [{ text: 'p#total: text "$48.00" → "$48.09"' }] });
});

test('a console error is fatal on a route, and the secret in it is hidden', async () => {
  app.defects.echo = true;
  const project = appProject({ viewports: {}, cases: [CART] });
  await project.cli('run');
  expect(project.rung('cart--default--reflow')).toMatchObject({
    renderValid: false,
    reason: expect.stringContaining('bad login [hidden]'),
  });
  expect(everything(project)).not.toContain(PASSWORD);
});

test('a value that was filled in does not show in a screenshot', async () => {
  const project = appProject({ viewports: {}, cases: [CART] });
  const shotWith = async (greeting) => {
    app.defects.greeting = greeting;
    await project.cli('run');
    return project.bytes('.design-gate/rungs/cart--default--reflow/candidate.png');
  };
  expect((await shotWith(PASSWORD)).equals(await shotWith('&bull;'.repeat(8)))).toBe(true);
});

test('criteria record a baseline, wait for answers, and fail on a change or a covered element', async () => {
  const project = appProject({});
  project.write(
    'cart.md',
    '\ufeff### R001: Cart\r\n- [ ] [visual] path=/cart selector="#total" occluded_check=true\r\n- [ ] [visual] path=/cart viewport=400x600 checks=["the total is readable"]\r\n',
  );
  const check = async (...args) => {
    const { exitCode } = await project.cli('criteria', 'cart.md', '--forge-dir', '.forge', '--task', 'T1', ...args);
    return [
      exitCode,
      ...project.json('.forge/progress/T1.json').visual_acs.map(({ status, detail }) => `${status} ${detail}`),
    ];
  };
  expect(await check()).toEqual([2, 'pass baseline-recorded', expect.stringMatching(/^blocked .*no vision model/)]);
  expect(project.json('.forge/progress/T1.json')).toMatchObject({
    task_id: 'T1',
    visual_acs: [{ acId: 'R001.AC1', baseline: '.forge/baselines/cart/R001-R001.AC1.png' }, {}],
  });

  await project.cli('answer', 'cart.md', 'R001.AC2', 'yes', '--reason', 'black on white', '--forge-dir', '.forge');
  expect(await check()).toEqual([0, 'pass matches the baseline', expect.stringMatching(/^pass .*black on white/)]);

  app.defects.total = '$43.00';
  expect(await check()).toEqual([
    1,
    expect.stringContaining('text "$48.00" → "$43.00"'),
    expect.stringMatching(/^fail/),
  ]);
  expect(await check('--record')).toEqual([2, 'pass baseline-rerecorded', expect.stringMatching(/^blocked/)]);

  app.defects.covered = true;
  expect((await check('--record'))[1]).toBe('fail occluded: #total is covered by div.banner');
  project.env.FORGE_DISABLE_PLAYWRIGHT = '1';
  expect(await check()).toEqual([2, expect.stringMatching(/^blocked/), expect.stringMatching(/^blocked/)]);
});

test('a criterion can be about a story', async () => {
  const project = makeProject(
    {},
    {
      'chip.md':
        '## R7 Chip\n* [x] [visual] story=gate--atom selector=.chip occluded_check=true\n* [ ] [visual] story=gate--atmo',
    },
  );
  const { stdout } = await project.cli('criteria', 'chip.md', '--dir', FIXTURE_BUILD, '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'fail',
    visual_acs: [
      { acId: 'R007.AC1', status: 'pass' },
      { detail: expect.stringContaining('Did you mean "gate--atom"') },
    ],
  });
});
