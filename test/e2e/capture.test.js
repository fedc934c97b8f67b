// @module-tag long
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

/** A second of video in which every frame has another colour. */
async function recordClip() {
  const browser = await launchBrowser();
  const bytes = await (
    await browser.newPage()
  ).evaluate(async () => {
    const canvas = document.body.appendChild(
      Object.assign(document.createElement('canvas'), { width: 40, height: 40 }),
    );
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm;codecs=vp8' });
    recorder.start();
    for (let frame = 0; frame < 60; frame++) {
      Object.assign(canvas.getContext('2d'), { fillStyle: `hsl(${frame * 47} 90% 50%)` }).fillRect(0, 0, 40, 40);
      await new Promise(requestAnimationFrame);
    }
    const { data } = await new Promise((done) => Object.assign(recorder, { ondataavailable: done }).stop());
    return [...new Uint8Array(await data.arrayBuffer())];
  });
  await browser.close();
  return Buffer.from(bytes);
}

let site;
beforeAll(async () => {
  site = await serveFixtures();
  site.extras['/clip.webm'] = ['video/webm', await recordClip()];
});
beforeEach(() => void (site.knobs = {}));
afterAll(() => site.close());

const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);
const otherThan = (project, outcome) =>
  project
    .verdict()
    .rungs.filter(({ id }) => !outcome.test(project.outcomes()[id]))
    .map(({ id, reason, notes }) => [id, reason, notes[0]?.text]);

const HARD = '{hard,mocked,platform}--*';

test('hard stories give the same image every time, and a change in each is seen', async () => {
  const project = makeProject();
  await run(project, HARD);
  expect(otherThan(project, /no-reference/)).toEqual([]);
  expect(project.verdict().rungs.length).toBeGreaterThan(35);
  expect(project.rung('hard--stalled-request').findings.filter(({ rule }) => rule !== 'same-image')).toMatchObject([
    { rule: 'open-request', severity: 'warn' },
  ]);
  expect(project.rung('hard--far-right').capture).toMatchObject({ width: 3000, height: 48 });
  expect(project.rung('hard--cropped').capture).toMatchObject({ width: 120, height: 48 });
  const widthOf = (id) => project.rung(`platform--animated-svg-${id}`).capture.width;
  expect(['image', 'in-pseudo-element', 'background', 'background--hovered'].map(widthOf)).toEqual([20, 40, 200, 40]);
  expect(project.rung('platform--frame-without-scripts').findings).toEqual([]);
  await project.cli('accept', '--all', '--reason', 'first');

  for (const workers of ['1', '4']) {
    await run(project, HARD, '--workers', workers);
    expect(otherThan(project, /^pass$/)).toEqual([]);
  }

  site.knobs = { mark: '#be123c' };
  await run(project, HARD);
  expect(otherThan(project, /^fail (ratio|regions|size)$/)).toEqual([]);
});

test('each unsound story costs one rung, and says why', async () => {
  site.knobs = { unloadable: true, hangs: true };
  const project = makeProject({ timeout: 4000 });
  const { exitCode, all } = await run(project, 'unsound--*', 'unloadable--*', 'gate--playing');
  expect(project.outcomes()).toEqual({
    'gate--playing': 'fail play-hung',
    'unloadable--only': 'fail import-failed',
    'unsound--allowed-nothing': 'skipped no-reference',
    'unsound--bad-parameter': 'error bad-parameters',
    'unsound--failed-play': 'fail play-failed',
    'unsound--frozen': 'fail hung',
    'unsound--late-throw': 'fail uncaught-error',
    'unsound--leaves': 'fail navigated',
    'unsound--lost-image': 'skipped no-reference',
    'unsound--missing-target': 'skipped no-reference',
    'unsound--missing-target--open': 'fail action-failed',
    'unsound--noisy': 'skipped no-reference',
    'unsound--nothing': 'fail blank',
    'unsound--random': 'skipped no-reference',
    'unsound--restless': 'fail unsettled',
    'unsound--rule': 'skipped no-reference',
    'unsound--same-in-both-themes--dark': 'skipped no-reference',
    'unsound--same-in-both-themes--light': 'skipped no-reference',
    'unsound--scrolls-nothing': 'fail blank',
    'unsound--speck': 'fail too-small',
    'unsound--throws-once': 'fail uncaught-error',
    'unsound--unknown-global--night': 'error mode-ignored',
  });
  expect(exitCode).toBe(2);
  for (const said of [
    /div.chip kept changing/,
    /set allowBlank/,
    /an error was not caught: no data yet; then: Minified React error/,
    /treshold.*Did you mean "threshold"/,
    /image 127.0.0.1\/gone.png failed to load/,
    /prop "size" is wrong/,
    /fake-theme/,
  ])
    expect(all).toMatch(said);
  expect(all).not.toMatch(/^\s+at /m);
  expect((await project.cli('accept', 'unsound--nothing', '--reason', 'try')).stderr).toMatch(
    /neither accepted nor excused/,
  );
});

test('under strict, a console error, a lost image and a flat colour are invalid', async () => {
  const project = makeProject({ strict: true });
  await run(project, 'unsound--{noisy,lost-image,rule}');
  expect(project.outcomes()).toEqual({
    'unsound--noisy': 'fail console-error',
    'unsound--lost-image': 'fail failed-request',
    'unsound--rule': 'fail too-small',
  });
});

test('--repeat names what to mask', async () => {
  const project = makeProject();
  await run(project, 'unsound--random', 'gate--atom', '--repeat', '3');
  expect(project.outcomes()).toEqual({ 'gate--atom': 'skipped no-reference', 'unsound--random': 'fail flaky' });
  expect(project.rung('unsound--random').reason).toContain('mask: ["span.serial"]');
});

test('invariants see pictures, gradients, shadow roots and slots', async () => {
  const found = async (config) => {
    const project = makeProject(config);
    await run(project, 'rules--*');
    return project
      .verdict()
      .rungs.flatMap(({ id, findings, pass }) =>
        findings.map(({ rule }) => `${id.slice(7)} ${rule}${pass === false ? ' fails' : ''}`),
      );
  };
  expect(await found({})).toEqual([
    'cut-shadow shadow-clipped',
    'overlap-in-shadow-root overlap',
    'pale-at-one-end contrast-aa',
    'pale-in-slot contrast-aa',
    'pale-on-picture contrast-aa',
    'uneven-row row-misalign',
  ]);
  expect(await found({ strict: true, invariants: { 'contrast-aa': 'off' } })).toEqual([
    'centred-row row-misalign fails',
    'cut-shadow shadow-clipped',
    'dark-navigation rogue-slab fails',
    'dark-navigation monochrome-surface fails',
    'overlap-in-shadow-root overlap fails',
    'uneven-row row-misalign fails',
  ]);
});
