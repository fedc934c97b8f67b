// @module-tag long
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { axeViolations, keepScreenshot, launchBrowser } from '../support/browser.js';
import { PULL, REPOSITORY, serveGitHub } from '../support/github-server.js';
import { buildPages, designOf, markupOf, OTHER_ICONS, placeDesign, STORY_IDS } from '../support/library-pages.js';
import { makeProject } from '../support/project.js';

const DARK = { ink: '#111827' };
const wordsOf = (id) => `Order ${STORY_IDS.indexOf(id) + 100} is ready`;
const page = (id, changes) => markupOf(wordsOf(id), changes);
const pagesOf = (changes) => Object.fromEntries(Object.entries(changes).map(([id, own]) => [id, page(id, own)]));
const outcomes = (project) => Object.fromEntries(project.verdict().rungs.map(({ id, code }) => [id, code || 'pass']));
const notesOf = (project, id) => project.rung(id).notes.map(({ text }) => text);
const [A, B, C, D] = STORY_IDS;

let pages, browser;
beforeAll(async () => void ([pages, browser] = await Promise.all([buildPages(), launchBrowser()])));
afterAll(() => browser?.close());

async function designed(ids, withLayers = () => true) {
  const project = makeProject({}, { '.gitignore': '.design-gate\n' });
  for (const id of ids) await placeDesign(project, id, designOf(wordsOf(id)), withLayers(id));
  return project;
}

test('50 stories with 5 kinds of drift are green after two commands, and a new story with the agreed cause passes', async () => {
  const ids = STORY_IDS.slice(0, 50);
  const drifts = [{}, { radius: 16 }, { padding: 20 }, { fill: '#bfdbfe' }, { icon: OTHER_ICONS[0] }];
  const built = Object.fromEntries(
    ids.map((id, at) => [id, at % 10 === 9 ? {} : { ...(at < 30 && DARK), ...drifts[at % 5] }]),
  );
  const project = await designed(ids, (id) => !id.startsWith('card'));
  const first = await pages.run(project, pagesOf(built));
  expect(first.stdout).toContain('design-gate diverge --all --todo');
  const { causes, parity } = project.verdict();
  expect(parity).toMatchObject({ match: 9, fail: 41, agreed: 0, todo: 0 });
  // The alias is followed, and a colour that was read from pixels is the same cause.
  expect(causes[0]).toMatchObject({ text: '--label #1e3a8a → #111827 (an alias of --ink)', rungs: { length: 27 } });

  await project.cli('diverge', '--cause', causes[0].id, '--reason', 'darker, for contrast');
  expect(project.verdict().parity).toMatchObject({ agreed: 6, fail: 35 });
  expect(notesOf(project, B)).toEqual([expect.stringMatching(/border-radius 8px → 16px/)]);
  await project.cli('diverge', '--all', '--todo', '--reason', 'drift before the gate');
  expect(project.verdict()).toMatchObject({ overall: 'pass', parity: { match: 9, agreed: 6, todo: 35, fail: 0 } });
  expect(project.verdict().parity.drift.map(({ clears }) => clears)).toEqual([10, 10, 10, 5]);
  expect(project.list('design-ref/known/**/*.png')).toHaveLength(5);

  project.remove('.design-gate');
  const [withLayers, pngAlone, plain] = STORY_IDS.slice(50);
  await placeDesign(project, withLayers, designOf(wordsOf(withLayers)));
  await placeDesign(project, pngAlone, designOf(wordsOf(pngAlone)), false);
  const again = await pages.run(
    project,
    pagesOf({ ...built, [withLayers]: DARK, [pngAlone]: DARK, [plain]: {} }),
    '--reporter',
    'html,markdown',
  );
  expect(again.exitCode).toBe(0);
  expect(project.verdict()).toMatchObject({ gone: [], parity: { match: 9, agreed: 8, todo: 35, noDesign: 1 } });
  expect(project.rung(pngAlone).reason).toBe('diverged: darker, for contrast');
  expect(project.rung(B).known).toMatchObject([
    { todo: false, to: '#111827' },
    { todo: true, property: 'border-radius' },
  ]);
  expect(project.read('.design-gate/report.md')).toMatch(
    /35 have drift to fix[^]*\| Alert \| 🟩🟦+🟨+ \|[^]*would clear 10 rungs/u,
  );
  expect((await project.cli('status')).stdout).toMatch(
    /Alert +█▓▓▒{7}\n[^]*border-radius 8px → 16px on div.row: would clear 10 rungs/,
  );

  const report = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  await report.goto(`${pathToFileURL(project.path('.design-gate/report/index.html')).href}#review=parity`);
  await report.getByText('Parity: 9 of 52 designs are matched').waitFor();
  expect(await axeViolations(report, 'body')).toEqual([]);
  await keepScreenshot(report, 'report-parity');
  await report.getByText('would clear 5 results').click();
  expect(await report.locator('details[open] li').count()).toBe(5);
  await report.locator('details[open]').getByRole('button').first().click();
  await report.getByRole('group', { name: 'Known differences' }).getByText('drift before the gate').waitFor();
  await keepScreenshot(report, 'report-known');
}, 900_000);

describe.each([
  ['layers', true],
  ['a PNG alone', false],
])('with %s', (_, withLayers) => {
  test('a second divergence adds to the first, and each is undone alone', async () => {
    const project = await designed([A], () => withLayers);
    await pages.run(project, pagesOf({ [A]: { radius: 16 } }));
    await project.cli('diverge', A, '--reason', 'rounder');
    await pages.run(project, pagesOf({ [A]: { radius: 16, padding: 24 } }));
    await project.cli('diverge', 'alert--*', '--todo', '--reason', 'wider');
    expect(project.rung(A).reason).toBe('diverged: rounder; wider');
    await project.cli('diverge', A, '--undo');
    expect(project.rung(A)).toMatchObject({ pass: false, known: [{ reason: 'rounder' }], changes: [{ to: '24px' }] });
    // As in another checkout, which has no history of its own.
    project.remove('.design-gate/undo');
    await project.cli('diverge', A, '--undo');
    expect(project.rung(A).changes).toHaveLength(2);
    expect(project.list('design-ref/known/**')).toEqual([]);
  });

  test('a record outlasts a new export that leaves its value alone, and lapses with that value', async () => {
    const project = await designed([A, B], () => withLayers);
    const built = { radius: 16, icon: OTHER_ICONS[0] };
    await pages.run(project, pagesOf({ [A]: built, [B]: built }));
    await project.cli('diverge', '--all', '--reason', 'agreed');
    await placeDesign(project, A, designOf(wordsOf(A), { dot: '#7c3aed' }), withLayers);
    await placeDesign(project, B, designOf(wordsOf(B), { radius: 2, icon: OTHER_ICONS[1] }), withLayers);
    await pages.run(project, pagesOf({ [A]: { ...built, dot: '#7c3aed' }, [B]: built }));
    expect(project.rung(A).code).toBe('diverged');
    expect(notesOf(project, B).sort()).toEqual([
      expect.stringMatching(/border-radius 2px → 16px/),
      expect.stringMatching(/svg.icon/),
    ]);
  });
});

test('a difference that is gone is pruned only after a current, full run, and then fails if it comes back', async () => {
  const project = await designed([A, B, C]);
  const drifted = pagesOf({ [A]: { ...DARK, radius: 16, padding: 20 }, [B]: DARK, [C]: { gap: 4 } });
  const prune = async () => (await pages.cli(project, 'prune', '--delete')).stdout;
  await pages.run(project, drifted);
  await project.cli('diverge', '--cause', project.verdict().causes[0].id, '--reason', 'dark');
  await project.cli('diverge', '--all', '--todo', '--reason', 'later');
  const fixed = pagesOf({ [A]: { padding: 20 }, [B]: {}, [C]: { gap: 4 } });

  await pages.run(project, fixed, A);
  expect(await prune()).toContain('only a current, full run');
  await pages.run(project, { ...fixed, [C]: '<div></div>' });
  expect(project.verdict().gone.map(({ text }) => text)).toEqual([
    expect.stringMatching(/alert--s-0: .*border-radius/),
  ]);
  expect((await pages.run(project, fixed)).stdout).toContain('Known differences that are gone (2)');
  project.write('button.css', 'a { color: red }');
  expect(await prune()).toContain('only a current, full run');

  await pages.run(project, fixed);
  const before = project.list('design-ref/**').map(project.read);
  expect(await prune()).toContain('Removed 2 known differences');
  await project.cli('prune', '--undo');
  expect(project.list('design-ref/**').map(project.read)).toEqual(before);
  await pages.run(project, fixed);
  await prune();
  await pages.run(project, drifted);
  expect(outcomes(project)).toEqual({ [A]: 'layers', [B]: 'layers', [C]: 'diverged' });
  expect(project.rung(A).known).toMatchObject([{ property: 'padding-left' }]);
});

test('a cause with no token is agreed only for like elements', async () => {
  const project = await designed([A, B, C]);
  const round = (id, kind) => [id, markupOf(wordsOf(id), { radius: 16 }, kind)];
  await pages.run(project, Object.fromEntries([round(A, 'tag'), round(B, 'tag'), round(C, 'avatar')]));
  const [cause, ...others] = project.verdict().causes;
  expect([cause.text, others]).toEqual(['border-radius 8px → 16px on div.tag', []]);
  await project.cli('diverge', '--cause', cause.id, '--reason', 'rounder tags');
  expect(outcomes(project)).toEqual({ [A]: 'diverged', [B]: 'diverged', [C]: 'layers' });
  expect((await project.cli('diverge', A, '--undo')).stderr).toContain(`diverge --cause ${cause.id} --undo`);
  await project.cli('diverge', '--cause', cause.id, '--undo');
  expect(project.verdict().parity.fail).toBe(3);
});

test('other words and a missing layer can be agreed, and hide nothing else', async () => {
  const project = await designed([A, B]);
  const built = (changes, words = 'Shipped today') => ({
    [A]: markupOf(words, changes),
    [B]: page(B, changes).replace(/<svg.*<\/svg>/, ''),
  });
  await pages.run(project, built());
  await project.cli('diverge', '--all', '--reason', 'agreed');
  project.remove('.design-gate');
  await pages.run(project, built());
  expect(outcomes(project)).toEqual({ [A]: 'diverged', [B]: 'diverged' });
  await pages.run(project, built({ radius: 9 }));
  expect([A, B].map((id) => notesOf(project, id))).toEqual(Array(2).fill([expect.stringMatching(/radius 8px → 9px/)]));
  await pages.run(project, built({}, 'Shipped Monday'));
  expect(notesOf(project, A)).toEqual([expect.stringMatching(/→ "Shipped Monday"/)]);
});

test("against a baseline the rule is the baseline's, bulk forms leave it alone, and a new baseline ends the record", async () => {
  const [project, other] = [makeProject(), makeProject()];
  await pages.run(other, pagesOf({ [A]: { fill: '#fde68a' } }));
  await pages.run(project, pagesOf({ [A]: {} }));
  for (const one of [other, project]) await one.cli('accept', '--all', '--reason', 'first');
  const agreed = { fill: '#bfdbfe', icon: OTHER_ICONS[0] };
  await pages.run(project, pagesOf({ [A]: agreed }));
  expect((await project.cli('diverge', '--all', '--reason', 'no')).stdout).toContain('Nothing to record');
  await project.cli('diverge', A, '--reason', 'for now');
  project.remove('.design-gate');
  expect((await pages.run(project, pagesOf({ [A]: agreed }))).exitCode).toBe(0);
  await pages.run(project, pagesOf({ [A]: { ...agreed, dot: '#16a34b' } }));
  expect(notesOf(project, A)).toEqual([expect.stringMatching(/div.dot: background #16a34a → #16a34b/)]);

  for (const file of other.list('design-ref/baselines/*')) project.write(file, other.bytes(file));
  await pages.run(project, pagesOf({ [A]: agreed }));
  expect(notesOf(project, A)).toEqual([
    expect.stringMatching(/svg.icon/),
    expect.stringMatching(/background #fde68a → #bfdbfe/),
  ]);
});

test('two branches that each diverge the same rung merge cleanly', async () => {
  const project = await designed([A, B]);
  project.commit();
  for (const [branch, own] of [
    ['round', { radius: 16 }],
    ['wide', { padding: 20 }],
  ]) {
    project.git('checkout', '-q', '-b', branch, 'main');
    await pages.run(project, pagesOf({ [A]: { ...DARK, ...own }, [B]: DARK }));
    await project.cli('diverge', '--cause', project.verdict().causes[0].id, '--reason', branch);
    await project.cli('diverge', A, '--reason', branch);
    project.commit();
  }
  project.git('merge', '-q', '--no-edit', 'round');
  expect((await pages.run(project, pagesOf({ [A]: { ...DARK, radius: 16, padding: 20 }, [B]: DARK }))).exitCode).toBe(
    0,
  );
  expect(project.verdict().gone).toEqual([]);
});

test('ignore leaves out a layer with what the page has in its place, and nothing else', async () => {
  const ids = STORY_IDS.slice(0, 6);
  const project = await designed(ids);
  const other = { icon: OTHER_ICONS[0], iconColour: '#dc2626' };
  await pages.run(project, {
    [A]: { markup: page(A, other), ignore: 'Icon' },
    [B]: { markup: page(B, { ...other, radius: 12 }), ignore: ['Icon'] },
    [C]: {
      markup: markupOf('Some quite different words', { weight: 700, dot: 'transparent' }),
      ignore: ['Label', 'Dot'],
    },
    [D]: { markup: page(D, other), ignore: ['Ikon'] },
    [ids[4]]: { markup: page(ids[4], { ...other, ink: 'red' }), ignore: ['Line'] },
    [ids[5]]: { markup: page(ids[5], other), ignore: ['Dot'] },
  });
  expect(ids.map((id) => project.rung(id).pass)).toEqual([true, false, true, false, true, false]);
  expect(notesOf(project, B)).toEqual([expect.stringMatching(/border-radius/)]);
  expect(project.rung(D).findings).toMatchObject([
    { rule: 'ignore', text: expect.stringContaining('Did you mean "Icon"') },
  ]);
});

test('a reviewer marks differences as intended and as drift in the report, and CI commits them', async ({
  onTestFinished,
}) => {
  const [author, remote, job, events] = [
    await designed([A, B, C]),
    makeProject(null),
    makeProject(null),
    makeProject(null),
  ];
  remote.git('init', '-q', '--bare', '-b', 'main');
  author.commit();
  author.git('push', '-q', remote.dir, 'main', 'main:drift');
  job.git('clone', '-q', remote.dir, '.');
  const headOf = () => ({ ref: 'drift', sha: remote.git('rev-parse', 'drift') });
  const github = await serveGitHub(headOf);
  onTestFinished(github.close);
  author.env = job.env = { ...github.env, GITHUB_EVENT_PATH: events.path('event.json') };
  const gate = async () => {
    await pages.run(
      author,
      pagesOf({ [A]: DARK, [B]: DARK, [C]: { icon: OTHER_ICONS[0] }, [D]: {} }),
      '--reporter',
      'html',
    );
    github.upload(
      headOf().sha,
      Object.fromEntries(
        author.list('.design-gate/**').map((file) => [file.replace('.design-gate/', ''), author.bytes(file)]),
      ),
    );
    events.write('event.json', {
      pull_request: { number: PULL, head: { sha: headOf().sha, repo: { full_name: REPOSITORY } } },
    });
    for (const step of ['comment', 'status']) await author.cli('github', step);
    return github.statuses.at(-1);
  };
  const post = async (body) => {
    events.write('event.json', {
      issue: { number: PULL, pull_request: {} },
      comment: { body, user: { login: 'designer' } },
    });
    await job.cli('github', 'sign-off');
    return github.comments.at(-1).body;
  };
  expect(await gate()).toMatchObject({ state: 'failure', context: 'design-gate', sha: headOf().sha });
  expect(github.comments[0].body).toContain('`design-gate diverge --all --todo');

  const report = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  await report.goto(pathToFileURL(author.path('.design-gate/report/index.html')).href);
  for (const name of [/--ink/, /Alert: S 2/, /Alert: S 3/])
    await report.getByRole('checkbox', { name }).first().check();
  await report.getByRole('button', { name: 'Fix later' }).last().click();
  await report.getByLabel('Reason').fill('reviewed');
  await report.getByText('Sign off 4 results').waitFor();
  expect(await axeViolations(report, 'body')).toEqual([]);
  await keepScreenshot(report, 'report-known-review');
  const line = await report.getByLabel('Post this as a comment').inputValue();
  expect(line).toMatch(new RegExp(`^npx --no design-gate accept ${D} --intended \\w+ --todo ${C} --seen`));

  expect(await post(`${line}\n${line}`)).toMatch(/Not signed off: a comment can hold one/);
  expect(await post(`Please do ${line}`)).toMatch(/Not signed off: .*a line of its own/);
  expect(await post(`${line} --all`)).toMatch(/Not signed off: a comment cannot take --all/);
  expect(await post(line.replace('--run 41', '--run 40'))).toMatch(/Not signed off: run 40 has no captures/);
  for (let at = 0; at < 120; at++) github.upload('0'.repeat(40), {});
  expect(await post(line.replace('npx --no', 'pnpm exec'))).toMatch(
    /Accepted 1 rung.*differences of 1 rung and 1 cause/,
  );
  expect(github.statuses).toHaveLength(1);

  author.git('pull', '-q', remote.dir, 'drift');
  expect(author.list('design-ref/baselines/*.png')).toEqual([`design-ref/baselines/${D}.png`]);
  expect(await gate()).toMatchObject({ state: 'success', sha: headOf().sha });
  expect(github.comments[0].body).toContain(
    '0 match their design, 2 differ as agreed, 1 has drift to fix, 0 fail, 1 has no design',
  );
  expect(author.rung(C).known).toMatchObject([{ by: 'designer', todo: true }]);
});

test('where no pixels are compared, a new element that was agreed keeps its look', async () => {
  const project = await designed([A]);
  const withHint = (css) => ({
    [A]: {
      match: 'styles',
      markup: page(A).replace('</span>', `</span><span class="hint" style="font: 12px Inter; ${css}">New</span>`),
    },
  });
  await pages.run(project, withHint(''));
  await project.cli('diverge', '--all', '--reason', 'a hint');
  await pages.run(project, withHint(''));
  expect(outcomes(project)).toEqual({ [A]: 'diverged' });
  await pages.run(project, withHint('color: red'));
  expect(project.rung(A).pass).toBe(false);
});

test('a secret that a page logs is in no file of the output', async () => {
  const project = makeProject();
  project.env.API_TOKEN = 'kept-from-every-file';
  await pages.run(project, {
    [A]: `<img src="data:," alt="" onerror="console.error('refused kept-from-every-file')">${page(A)}`,
  });
  const output = project.list('.design-gate/**/*.json').map(project.read).join();
  expect(output).toContain('refused [hidden]');
  expect(output).not.toContain('kept-from-every-file');
});
