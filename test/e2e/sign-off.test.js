// @module-tag long
import { appendFileSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { beforeAll, expect, test, vi } from 'vitest';
import { findBrowser } from '../../src/capture/browser/find';
import { imagesDigest } from '../../src/model/selection';
import { openProject } from '../../src/project/project';
import { buildPages, designOf, markupOf, placeDesign, STORY_IDS } from '../support/library-pages.js';
import { CLI, ROOT } from '../support/paths.js';
import { makeProject } from '../support/project.js';

const [A, B, C] = STORY_IDS;
const COLOURS = ['#0f766e', '#be123c', '#1d4ed8', '#a16207'];
const tile = (colour, slot = 0) =>
  `<div class="tile-${slot}" style="width: ${40 * 2 ** slot}px; height: 20px; background: ${colour}"></div>`;
const stored = (project) =>
  Object.fromEntries(project.list('design-ref/**').map((file) => [file, project.bytes(file)]));

let pages;
beforeAll(async () => void (pages = await buildPages()));

async function baselined(shown) {
  const project = makeProject();
  await pages.run(project, shown);
  await project.cli('accept', '--all', '--reason', 'first');
  return project;
}

test("undo puts back only what the last accept replaced, whichever of a story's modes changed", async () => {
  const themed = (dark) => ({
    [A]: {
      markup: `<style>@media (prefers-color-scheme: dark) { .tile-0 { background: ${dark} !important } }</style>${tile(COLOURS[0])}`,
      modes: { light: { colorScheme: 'light' }, dark: { colorScheme: 'dark' } },
    },
    [B]: tile(dark, 1),
  });
  const project = await baselined(themed(COLOURS[1]));
  const first = stored(project);
  await pages.run(project, themed(COLOURS[2]));
  await project.cli('accept', A, '--reason', 'second');
  await project.cli('accept', '--undo');
  expect(stored(project)).toEqual(first);

  await project.cli('accept', '--all', '--reason', 'second');
  await project.cli('accept', '--undo', '--except', B);
  expect(project.outcomes()).toEqual({ [`${A}--light`]: 'pass', [`${A}--dark`]: 'fail ratio', [B]: 'pass' });

  const checkout = makeProject({}, first);
  await checkout.cli('accept', `${A}--dark`, '--from', project.path('.design-gate'), '--reason', 'from CI');
  expect(stored(checkout)).not.toEqual(first);
  expect((await checkout.cli('accept', `${A}--dark`, '--undo')).exitCode).toBe(0);
  expect(stored(checkout)).toEqual(first);
});

test('nothing is signed off unseen: not another page colour, an empty --seen or an outdated capture', async () => {
  const project = await baselined({ [A]: tile(COLOURS[0]), [B]: tile(COLOURS[0], 1) });
  const first = stored(project);
  const changed = (css = '') => ({ [A]: `<style>${css}</style>${tile(COLOURS[1])}`, [B]: tile(COLOURS[1], 1) });
  await pages.run(project, changed());
  const seen = imagesDigest([project.rung(A)]);
  await pages.run(project, changed('body { background: #000 }'));
  const accept = async (...args) => (await project.cli('accept', ...args, '--reason', 'second')).stderr;
  expect(await accept(A, '--seen', seen)).toContain('image-changed');
  expect(await accept(A, '--seen', '')).toContain('image-changed');
  project.write('tokens/color.json', {});
  for (const bulk of ['--all', 'alert--*']) expect(await accept(bulk)).toMatch(/older than an edit/);
  expect(stored(project)).toEqual(first);
});

test('a result is stale once a reference is added, or a record of known differences is removed', async () => {
  const project = makeProject();
  await placeDesign(project, B, designOf('Paid'));
  await pages.run(project, { [A]: tile(COLOURS[0]), [B]: markupOf('Paid', { radius: 16 }), [C]: tile(COLOURS[0], 1) });
  await project.cli('diverge', B, '--reason', 'rounder');
  const stale = async () =>
    JSON.parse((await project.cli('status', '--json')).stdout).rungs.flatMap(({ id, stale }) => (stale ? [id] : []));
  expect(await stale()).toEqual([]);
  await placeDesign(project, A, designOf('Paid'), false);
  project.remove('design-ref/known');
  expect(await stale()).toEqual([A, B]);
});

test('a renamed story is still judged by its export, which moves with its known differences', async () => {
  const project = makeProject();
  await placeDesign(project, A, designOf('Paid'));
  await pages.run(project, { [A]: markupOf('Paid', { radius: 16 }) });
  await project.cli('diverge', A, '--reason', 'rounder');
  project.remove('.design-gate');
  const red = { [B]: markupOf('Paid', { radius: 16, fill: '#fecaca' }) };
  expect((await pages.run(project, red)).exitCode).toBe(1);
  const before = stored(project);
  await project.cli('accept', '--all', '--reason', 'all');
  await pages.cli(project, 'prune', '--delete');
  expect(stored(project)).toEqual(before);

  await project.cli('accept', '--renames');
  expect(project.list('design-ref/**').filter((file) => !file.includes(B))).toEqual([]);
  expect(project.rung(B)).toMatchObject({ pass: false, known: [{ reason: 'rounder' }], changes: [{ to: '#fecaca' }] });
});

test('after a partial run, --renames leaves the baseline of a story that is back', async () => {
  const project = await baselined({ [A]: tile(COLOURS[0]) });
  const first = stored(project);
  await pages.run(project, { [B]: tile(COLOURS[0]) });
  await pages.run(project, { [A]: tile(COLOURS[0]), [B]: tile(COLOURS[0]) }, A);
  await project.cli('accept', '--renames');
  expect(stored(project)).toEqual(first);
});

/** What design-ref/ should hold: for each id, its baseline's colour and the colours that were agreed beside it. */
class Model {
  /** Each story has two names that it can go by. */
  slots = [0, 1, 2].map((slot) => ({ slot, names: STORY_IDS.slice(2 * slot, 2 * slot + 2), colour: COLOURS[0] }));
  files = {};
  history = [];

  pages = () => Object.fromEntries(this.slots.map(({ slot, names, colour }) => [names[0], tile(colour, slot)]));
  differs = ({ names: [id], colour }) => this.files[id]?.colour !== colour && !this.files[id]?.known.includes(colour);
  isRenamed = ({ names: [id, former] }) => !this.files[id] && !!this.files[former];

  write(kind, changes) {
    const before = Object.fromEntries(Object.keys(changes).map((id) => [id, this.files[id]]));
    if (Object.keys(changes).length) this.history.push({ kind, before, after: changes });
    Object.assign(this.files, changes);
  }

  accept(slots) {
    this.write('accept', Object.fromEntries(slots.map(({ names: [id], colour }) => [id, { colour, known: [] }])));
  }

  /** Only the newest write is undone here, as an older one may be refused. */
  undo() {
    const last = this.history.pop();
    Object.assign(this.files, last?.before);
    return last?.kind;
  }
}

async function filesIn(project) {
  const entries = project.list('design-ref/baselines/*.png').map(async (file) => {
    const id = file.replace(/.*\/|\.png$/g, '');
    const pixel = await sharp(project.bytes(file)).raw().toBuffer();
    const known = project
      .list(`design-ref/known/rungs/${id}/*.json`)
      .map((record) => project.json(record).differences[0].to);
    expect(project.json(file.replace('.png', '.json')).id).toBe(id);
    return [id, { colour: `#${pixel.subarray(0, 3).toString('hex')}`, known: known.sort() }];
  });
  return Object.fromEntries(await Promise.all(entries));
}

const STEPS = {
  edit(model, _project, one, pick) {
    one.colour = COLOURS[(COLOURS.indexOf(one.colour) + 1 + (pick % 3)) % COLOURS.length];
  },
  rename: (_model, _project, one) => void one.names.reverse(),
  async acceptAll(model, project, one, _pick, reason) {
    await project.cli('accept', '--all', '--except', one.names[0], ...reason);
    model.accept(model.slots.filter((other) => other !== one && model.differs(other)));
  },
  async killedAccept(model, project, _one, pick, reason) {
    const kill = ['--import', join(ROOT, 'test/support/kill-at-write.js'), CLI];
    const before = stored(project);
    await project.exec(process.execPath, [...kill, 'accept', '--all', ...reason], {
      env: { KILL_AT: String(2 + (pick % 16)) },
    });
    project.remove('.design-gate/.lock');
    // The next command takes back what was left half done, so it was all or nothing.
    await project.cli('skip', '--reason', 'to take the lock');
    if (JSON.stringify(stored(project)) !== JSON.stringify(before)) model.accept(model.slots.filter(model.differs));
  },
  async diverge(model, project, one, _pick, reason) {
    const [id] = one.names;
    if (!model.files[id] || !model.differs(one)) return;
    await project.cli('diverge', id, ...reason);
    model.write('diverge', { [id]: { ...model.files[id], known: [...model.files[id].known, one.colour].sort() } });
  },
  async moveRenamed(model, project) {
    await project.cli('accept', '--renames');
    const moved = model.slots.filter((one) => model.isRenamed(one) && model.files[one.names[1]].colour === one.colour);
    model.write(
      'accept',
      Object.fromEntries(
        moved.flatMap(({ names: [id, former] }) => [
          [id, model.files[former]],
          [former, undefined],
        ]),
      ),
    );
  },
  async prune(model, project) {
    await pages.cli(project, 'prune', '--delete');
    const changes = model.slots.flatMap((one) => {
      const [[id, former], own] = [one.names, model.files[one.names[0]]];
      const known = own?.known.filter((colour) => colour === one.colour);
      return [
        ...(own && model.files[former] ? [[former, undefined]] : []),
        ...(own && known.length < own.known.length ? [[id, { ...own, known }]] : []),
      ];
    });
    model.write('prune', Object.fromEntries(changes));
  },
  async undo(model, project) {
    const kind = model.undo();
    if (kind) expect((await project.cli(kind, '--undo')).stderr).toBe('');
  },
};

test(
  'any sequence of runs, sign-offs, renames, prunes, kills and undos leaves design-ref/ as the model says',
  { timeout: 3_600_000 },
  async () => {
    const step = fc.tuple(fc.constantFrom('edit', ...Object.keys(STEPS)), fc.nat(2), fc.nat(47));
    const steps = fc.sample(step, {
      seed: Number(process.env.SEED ?? 20261229),
      numRuns: Number(process.env.MODEL_STEPS ?? 24),
      unbiased: true,
    });
    const model = new Model();
    const project = await baselined(model.pages());
    model.accept(model.slots);
    const done = [];
    let isCurrent = true;
    for (const [at, [name, slot, pick]] of steps.entries()) {
      const isEdit = name === 'edit' || name === 'rename';
      if (!isEdit && !isCurrent) await pages.run(project, model.pages());
      const writes = model.history.length;
      await STEPS[name](model, project, model.slots[slot], pick, ['--reason', `step ${at}`]);
      isCurrent = !isEdit && name !== 'killedAccept' && writes === model.history.length;
      done.push(`${name} ${slot}`);
      expect(await filesIn(project), done.join(', ')).toEqual(model.files);
    }
    while (model.history.length) await STEPS.undo(model, project);
    expect(project.list('design-ref/**')).toEqual([]);
  },
);

test('another build judges an unchanged capture again', async () => {
  const project = await baselined({ [A]: tile(COLOURS[0]) });
  const other = makeProject(null, { 'package.json': readFileSync(join(ROOT, 'package.json')) });
  cpSync(join(ROOT, 'dist'), other.path('dist'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), other.path('node_modules'));
  appendFileSync(other.path('dist/survey-worker.js'), '// edited');
  const cache = makeProject(null);
  project.env = { DESIGN_GATE_CACHE: cache.dir };
  const judgementsAfter = async (gated) => (
    await pages.run(gated, { [A]: tile(COLOURS[1]) }),
    cache.list('*/content/*').length
  );
  expect([await judgementsAfter(project), await judgementsAfter(project)]).toEqual([1, 1]);
  expect(
    await judgementsAfter({ cli: (...args) => project.exec(process.execPath, [other.path('dist/cli.js'), ...args]) }),
  ).toBe(2);
});

test('the kind of browser that made the baselines is preferred, and another kind is named', async () => {
  const project = await baselined({ [A]: tile(COLOURS[0]) });
  const file = `design-ref/baselines/${A}.json`;
  const made = project.json(file);
  const [own, other] = made.browserKind === 'full' ? ['full', 'headless shell'] : ['headless shell', 'full'];
  const programs = makeProject(null, { chromium: '', 'chromium-headless-shell': '' });
  vi.stubEnv('PATH', programs.dir).stubEnv('DESIGN_GATE_BROWSER', '');
  const finds = (browserKind) => {
    project.write(file, { ...made, browserKind });
    return /headless.shell(\.exe)?$/.test(findBrowser(openProject({ cwd: project.dir }))) ? 'headless shell' : 'full';
  };
  expect([finds(own), finds(other)]).toEqual([own, other]);
  vi.unstubAllEnvs();
  project.write(file, made);
  project.env = { DESIGN_GATE_BROWSER: findBrowser(openProject({ cwd: project.dir })) };
  project.write(file, { ...made, browserKind: other });
  await pages.run(project, { [A]: tile(COLOURS[1]) });
  expect(project.rung(A).reason).toMatch(
    new RegExp(`\\(${other}\\) and this is .*\\(${own}\\), and the two kinds draw text differently`),
  );
});

test('`accept --undo` takes back an accept that only recorded drift, and no older baselines', async () => {
  const project = await baselined({ [B]: tile(COLOURS[0]) });
  await placeDesign(project, A, designOf('Paid'));
  const before = stored(project);
  await pages.run(project, { [A]: markupOf('Paid', { radius: 16 }), [B]: tile(COLOURS[0]) });
  expect((await project.cli('accept', '--todo', A, '--reason', 'later')).stdout).toContain('Recorded');
  await project.cli('accept', '--undo');
  expect(stored(project)).toEqual(before);
});
