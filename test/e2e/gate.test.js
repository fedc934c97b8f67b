import { cpSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { verdictSchema } from '../../src/model/verdict';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void (site.knobs = {}));
afterAll(() => site.close());

const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);
const ATOM_EXPORT = 'design-ref/gate--atom@2x.png';

test('a team goes from no references through drift, the ladder and sign-off to a pass', async () => {
  const project = makeProject({}, { [ATOM_EXPORT]: await chipDesign() });
  expect((await run(project, 'gate--screen')).exitCode).toBe(0);
  expect(project.outcomes()).toEqual({
    'gate--atom': 'pass',
    'gate--molecule': 'skipped no-reference',
    'gate--screen': 'skipped no-reference',
  });

  expect((await project.cli('accept', '--all')).all).toMatch(/reason is needed/);
  await project.cli('accept', '--all', '--reason', 'first baselines');
  expect(project.outcomes()).toEqual({ 'gate--atom': 'pass', 'gate--molecule': 'pass', 'gate--screen': 'pass' });
  expect(project.list('design-ref/baselines/*.png')).toHaveLength(2);
  expect(project.json('design-ref/baselines/gate--screen.json')).toMatchObject({
    version: 1,
    reason: 'first baselines',
    by: expect.any(String),
    at: expect.any(String),
  });

  site.knobs = { mark: '#115e59' };
  const drifted = await run(project, 'gate--atom');
  expect(drifted.exitCode).toBe(1);
  expect(drifted.stdout).toMatch(
    /diffRatio \/ threshold: \S+ \/ 0.01\n.*div.chip: background #0f766e → #115e59\n.*reference.png\n.*candidate.png\n.*diff.png/,
  );
  expect(project.outcomes()).toEqual({
    'gate--atom': 'fail regions',
    'gate--molecule': 'skipped blocked',
    'gate--screen': 'skipped blocked',
  });

  expect((await project.cli('accept', '--all', '--reason', 'sweep')).stdout).toMatch(/Nothing to accept/);
  await project.cli('diverge', 'gate--atom', '--reason', 'darker on purpose');
  expect(project.rung('gate--atom')).toMatchObject({ pass: true, reason: 'diverged: darker on purpose' });
  expect(project.verdict().overall).toBe('pass');

  site.knobs = { mark: '#134e4a' };
  expect((await run(project, 'gate--atom')).exitCode).toBe(1);
  expect(project.has('.design-gate/rungs/gate--atom/diff.png')).toBe(true);

  await project.cli('accept', 'gate--atom', '--reason', 'new shade');
  expect((await run(project, 'gate--atom')).exitCode).toBe(0);
  expect(project.rung('gate--atom')).toMatchObject({
    diffRatio: 0,
    reference: { kind: 'baseline' },
    capture: { scale: 2, width: 240 },
  });
  expect(project.has('.design-gate/rungs/gate--atom/diff.png')).toBe(false);

  await project.cli('accept', 'gate--atom', '--undo');
  expect(project.rung('gate--atom')).toMatchObject({ pass: false, reference: { kind: 'export' } });
  expect(project.list('design-ref/known/rungs/gate--atom/*.json')).toHaveLength(1);
});

test('the verdict and --json hold only the keys of the schema, with each change as data', async () => {
  const project = makeProject();
  await run(project, 'gate--atom');
  await project.cli('accept', '--all', '--reason', 'first');
  site.knobs = { mark: '#115e59' };
  const printed = JSON.parse((await run(project, 'gate--atom', '--json', '--require-reference')).stdout);
  expect(printed).toEqual(project.verdict());
  expect(printed).toEqual(verdictSchema.parse(printed));
  expect(printed.rungs).toMatchObject([
    {
      code: 'regions',
      changes: [
        {
          kind: 'style',
          element: 'div.chip',
          property: 'background-color',
          from: '#0f766e',
          to: '#115e59',
          token: null,
          region: { x: 0, y: 0, width: 120, height: 48 },
        },
      ],
    },
  ]);
});

test('one mode or state can be run by its own id, and the others are kept', async () => {
  const project = makeProject();
  await run(project, 'unsound--same-in-both-themes--dark', 'unsound--bad-parameter--dark');
  expect(Object.keys(project.outcomes())).toEqual(['unsound--bad-parameter', 'unsound--same-in-both-themes--dark']);
  await run(project, 'unsound--same-*--light');
  expect(project.rung('unsound--same-in-both-themes--dark').findings).toMatchObject([{ rule: 'fake-theme' }]);
});

test('an export that changed after the baseline is the reference again', async () => {
  const project = makeProject({}, { [ATOM_EXPORT]: await chipDesign({ fill: '#000' }) });
  await run(project, 'gate--atom');
  await project.cli('accept', 'gate--atom', '--reason', 'agreed');
  project.write(ATOM_EXPORT, await chipDesign({ fill: '#7c3aed' }));
  await run(project, 'gate--atom');
  expect(project.rung('gate--atom')).toMatchObject({
    pass: false,
    reason: expect.stringMatching(/export has changed/),
    reference: { kind: 'export' },
  });
});

test('a baseline belongs to its system, and one from CI can be promoted', async () => {
  const elsewhere = process.platform === 'linux' ? 'darwin' : 'linux';
  const ci = makeProject();
  await run(ci, 'gate--atom');
  const laptop = makeProject({ platform: elsewhere }, { 'design-ref/baselines/gate--atom.png': await chipDesign() });
  expect((await run(laptop, 'gate--atom', '--require-reference')).all).toContain(`only ${elsewhere} has a baseline`);
  expect(laptop.outcomes()).toEqual({ 'gate--atom': 'fail no-reference' });

  cpSync(ci.path('.design-gate'), laptop.path('download'), { recursive: true });
  await laptop.cli('accept', '--all', '--from', 'download', '--reason', 'from CI');
  expect(laptop.bytes(`design-ref/baselines/${process.platform}/gate--atom.png`)).toEqual(
    ci.bytes('.design-gate/rungs/gate--atom/candidate.png'),
  );
  expect(laptop.verdict().overall).toBe('pass');
});

test('against a baseline a changed size fails, and names another browser', async () => {
  const project = makeProject();
  await run(project, 'gate--tunable');
  await project.cli('accept', '--all', '--reason', 'first');
  const record = 'design-ref/baselines/gate--tunable.json';
  project.write(record, { ...project.json(record), browser: 'Chromium 99' });
  site.knobs = { style: { width: 121 } };
  await run(project, 'gate--tunable');
  expect(project.rung('gate--tunable')).toMatchObject({
    reason: expect.stringMatching(/^size: .*120×48 to 121×48.*Chromium 99/),
    notes: [{ text: 'div.chip: size 120×48 → 121×48 px' }],
  });
});

describe('an export', () => {
  const judged = async (file, design, knobs = {}) => {
    site.knobs = knobs;
    const project = makeProject({}, { [`design-ref/${file}`]: await chipDesign(design) });
    return { exitCode: (await run(project, 'gate--tunable')).exitCode, ...project.rung('gate--tunable') };
  };

  test('of something else is a run error that gives both sizes, after a font that did not load', async () => {
    expect(
      await judged(
        'gate--tunable@2x.png',
        { width: 300, fill: '#7c3aed' },
        { text: 'Label', style: { fontFamily: 'Absent Sans, serif' } },
      ),
    ).toMatchObject({
      exitCode: 2,
      renderValid: true,
      reason: expect.stringMatching(
        /^reference-mismatch: the font "Absent Sans".*120×48.*300×48.*before touching the UI/,
      ),
    });
  });

  test('gives a block component its width, and a backslash in its ref is a slash', async () => {
    const knobs = { style: { width: 'auto' }, parameters: { designGate: { ref: 'design-ref\\wide\\chip@2x.png' } } };
    expect(await judged('wide/chip@2x.png', { width: 300 }, knobs)).toMatchObject({
      pass: true,
      capture: { width: 600 },
    });
  });

  test('that is a hint is compared and cannot gate', async () => {
    expect(
      await judged('gate--tunable@2x.png', { fill: '#000' }, { parameters: { designGate: { hint: true } } }),
    ).toMatchObject({ exitCode: 0, pass: null, images: { diff: expect.any(String) } });
  });
});

test('prune lists what no rung uses, and deletes only when told', async () => {
  site.knobs = { parameters: { designGate: { ref: 'design-ref/named.png' } } };
  const png = await chipDesign();
  const project = makeProject(
    {},
    Object.fromEntries(
      ['named', 'gate--atom@2x', 'baselines/darwin/gate--screen', 'baselines/gone--story', 'old'].map((name) => [
        `design-ref/${name}.png`,
        png,
      ]),
    ),
  );
  const prune = (...args) => project.cli('prune', '--url', site.url, ...args);
  expect((await prune('--delete')).all).toMatch(/unsound--bad-parameter are not known/);

  site.extras['/index.json'] = ['application/json', await gateStoriesOnly()];
  expect(JSON.parse((await prune('--json')).stdout).unused).toEqual([
    'design-ref/baselines/gone--story.png',
    'design-ref/old.png',
  ]);
  expect(project.list('design-ref/**')).toHaveLength(5);
  await prune('--delete');
  expect(project.list('design-ref/**')).toHaveLength(3);
  expect((await project.cli('status', '--url', site.url)).stdout).toContain(
    'of 6, 2 with an export, 1 with a baseline, 3 with nothing',
  );
  site.extras = {};
});

async function gateStoriesOnly() {
  const { entries } = await (await fetch(`${site.url}/index.json`)).json();
  return JSON.stringify({
    entries: Object.fromEntries(Object.entries(entries).filter(([id]) => id.startsWith('gate--'))),
  });
}

test('shards merge into one verdict, with the ladder across them', async () => {
  const project = makeProject({}, { [ATOM_EXPORT]: await chipDesign({ fill: '#000' }) });
  project.commit();
  for (const shard of [1, 2])
    await run(project, 'gate--atom', 'gate--molecule', '--shard', `${shard}/2`, '--output', `part-${shard}`);
  expect(project.json('part-2/verdict.json').rungs).toMatchObject([{ id: 'gate--molecule', reason: 'no-reference' }]);

  expect((await project.cli('merge', 'part-1', 'part-2', '--reporter', 'html')).exitCode).toBe(1);
  expect(project.outcomes()).toEqual({ 'gate--atom': 'fail ratio', 'gate--molecule': 'skipped blocked' });
  expect(project.has('.design-gate/report/images/gate--atom/diff.png')).toBe(true);

  expect(await project.cli('merge', 'part-2')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('shard 1/2 is missing'),
  });
  expect(project.verdict().overall).toBe('error');
  project.write('part-2/verdict.json', { ...project.json('part-2/verdict.json'), head: 'another' });
  expect((await project.cli('merge', 'part-1', 'part-2')).stderr).toContain('from the commit another');
});

test('a config in .claude moves the outputs, and a declared rung renames its story', async () => {
  const project = makeProject(null, {
    '.claude/design-gate.json': {
      rungs: [{ id: 'chip', story: 'gate--atom', ref: 'design-ref/c@2x.png', threshold: 0.2 }],
    },
    'design-ref/c@2x.png': await chipDesign(),
  });
  expect((await run(project, 'chip')).exitCode).toBe(0);
  expect(project.json('.claude/sessions/latest.visual-verdict.json').rungs).toMatchObject([
    { id: 'chip', story: 'gate--atom', threshold: 0.2, thresholdOverridden: true },
  ]);
  expect(project.list('swarm-report/{*.md,visual/*/candidate.png}')).toEqual([
    expect.stringMatching(/-visual-\d{4}-\d\d-\d\d\.md$/),
    'swarm-report/visual/chip/candidate.png',
  ]);
  rmSync(project.path('design-ref/c@2x.png'));
  expect(await run(project, 'chip')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('reference-missing: design-ref/c@2x.png does not exist'),
  });
});
