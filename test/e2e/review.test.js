// @module-tag long
import { chmodSync, cpSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import getPort from 'get-port';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { axeViolations, keepScreenshot, launchBrowser } from '../support/browser.js';
import { PULL, REPOSITORY, serveGitHub } from '../support/github-server.js';
import { buildLibrary, content, CROSS, theme } from '../support/library.js';
import { makeProject } from '../support/project.js';

const SHIFT = '[data-story="badge--s-5"] span { position: relative; left: 1px }';
const OTHERS = ['badge--s-5', 'button--s-3', 'card--s-7'];

let library, browser;
beforeAll(async () => {
  [library, browser] = await Promise.all([buildLibrary(), launchBrowser()]);
  await library.cli('run', '--dir', 'built');
  await library.cli('accept', '--all', '--reason', 'first baselines');
});
afterAll(() => browser?.close());

const failing = (project) =>
  project
    .verdict()
    .rungs.flatMap(({ id, pass }) => (pass === false ? [id] : []))
    .sort();

/** Another checkout of the library, with its baselines. */
function checkout() {
  const project = makeProject({}, { '.gitignore': library.read('.gitignore') });
  cpSync(library.path('design-ref'), project.path('design-ref'), { recursive: true });
  return project;
}

function restyle(tokens, edits, folder = 'built') {
  library.write(`${folder}/theme.css`, theme(tokens));
  library.write(`${folder}/content.js`, content(edits));
}

test('two tokens are two causes, and accepting them leaves the three stories with something else', async () => {
  const project = checkout();
  restyle({ brand: '#7c3aed', radius: 14, more: SHIFT }, { 'button--s-3': { count: 8 }, 'card--s-7': { icon: CROSS } });
  const { stdout } = await project.cli('run', '--dir', library.path('built'), '--reporter', 'markdown');
  const { causes } = project.verdict();
  expect(causes.map(({ text, rungs }) => `${text} in ${rungs.length}`).sort()).toEqual([
    expect.stringMatching(/--brand.*#0f766e → #7c3aed in 50$/),
    expect.stringMatching(/--radius.*6px → 14px in 50$/),
  ]);
  expect(stdout.split('\n')[0]).toBe('2 causes explain 87 rungs; 3 have something else');
  expect(stdout.split('\n').length).toBeLessThanOrEqual(24);
  expect(project.rung('button--s-8').findings).toMatchObject([
    { rule: 'same-image', text: expect.stringContaining('button--s-3') },
  ]);
  expect(project.read('.design-gate/report.md').length).toBeLessThan(8000);
  expect(OTHERS.map((id) => project.rung(id).notes[0].text)).toEqual([
    expect.stringMatching(/span.*(left|moved)/),
    expect.stringMatching(/Button 3.*Button 8/),
    expect.stringMatching(/svg|path/),
  ]);

  const accept = (...args) => project.cli('accept', ...args, '--reason', 'new brand');
  const [first, second] = causes.map(({ id }) => id);
  await accept('--cause', first);
  expect(failing(project)).toEqual(expect.arrayContaining([...OTHERS, 'button--s-0']));
  await project.cli('accept', '--undo');
  expect(failing(project)).toHaveLength(90);

  expect((await accept('--cause', first, second)).stdout).toMatch(/Accepted 87 rungs.*\nLeft 3 rungs/);
  expect(failing(project)).toEqual(OTHERS);
  await accept('b*', '--except', 'button--*');
  expect(failing(project)).toEqual(OTHERS.slice(1));
  const again = await project.cli('run', '--dir', library.path('built'), 'card--s-7');
  expect(again.stdout).toContain('99 other rungs kept');
  expect(again.stdout).not.toContain('button--s-3');
});

test('a pull request fails, is commented on, is signed off from the report, and passes', async ({ onTestFinished }) => {
  const [author, remote, job] = [checkout(), makeProject(null), makeProject(null)];
  remote.git('init', '-q', '--bare', '-b', 'main');
  author.commit();
  author.git('push', '-q', remote.dir, 'main');
  job.git('clone', '-q', remote.dir, '.');
  const headOf = () => ({ ref: 'brand', sha: remote.git('rev-parse', 'brand') });
  const github = await serveGitHub(headOf);
  onTestFinished(github.close);
  const events = makeProject(null);
  author.env = job.env = { ...github.env, GITHUB_EVENT_PATH: events.path('event.json') };

  const push = (tokens) => {
    restyle(tokens, { 'tag--s-3': { count: 8 } });
    author.write('theme.css', theme(tokens));
    author.commit();
    author.git('push', '-q', remote.dir, 'HEAD:refs/heads/brand');
  };
  const gate = async () => {
    const options = ['--dir', library.path('built'), '--require-reference', '--reporter', 'html'];
    const { exitCode } = await author.cli('run', 'tag--*', ...options);
    const files = author.list('.design-gate/**').map((file) => [file.replace('.design-gate/', ''), author.bytes(file)]);
    github.upload(headOf().sha, { ...Object.fromEntries(files), '../outside.txt': Buffer.from('x') });
    events.write('event.json', { pull_request: { number: PULL, head: { repo: { full_name: REPOSITORY } } } });
    expect((await author.cli('github', 'comment')).exitCode).toBe(0);
    return exitCode;
  };
  const reason = `it's "new" $(touch hacked) \`touch hacked\`; touch hacked`;
  const tick = async () => {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(author.path('.design-gate/report/index.html')).href);
    await page
      .getByRole('checkbox', { name: /--brand/ })
      .first()
      .check();
    await page
      .getByRole('checkbox', { name: /Tag: S 3/ })
      .first()
      .check();
    await page.getByLabel('Reason').fill('new brand colour');
    expect(await axeViolations(page, 'body')).toEqual([]);
    await keepScreenshot(page, 'report-review');
    await page.getByRole('textbox', { name: 'Reason', exact: true }).fill(reason);
    return page.getByLabel('Post this as a comment').inputValue();
  };
  const post = async (login, body) => {
    events.write('event.json', { issue: { number: PULL, pull_request: {} }, comment: { body, user: { login } } });
    const before = headOf().sha;
    const { stdout } = await job.cli('github', 'sign-off');
    return { said: stdout, pushed: headOf().sha !== before };
  };
  const refused = (why) => ({ said: expect.stringMatching(why), pushed: false });

  github.comments.push({ id: 1, body: '<!-- design-gate --> a copy of the mark', user: { type: 'User' } });
  push({ brand: '#7c3aed' });
  expect(await gate()).toBe(1);
  const summary = github.comments[1];
  expect(summary.body).toMatch(/1 cause explains 9 rungs; 1 has something else[^]*#7c3aed/);
  expect(summary.body).toContain('/actions/runs/41');
  const early = await tick();
  expect(await post('stranger', early)).toEqual(refused(/no write access/));
  expect(await post('designer', `> ${early}`)).toEqual(refused(/holds no sign-off/));

  push({ brand: '#be123c' });
  expect(await post('designer', early)).toEqual(refused(/no captures of the branch's newest commit/));
  expect(await gate()).toBe(1);
  expect(summary.body).toContain('#be123c');
  expect(await post('designer', early)).toEqual(refused(/has no cause/));
  expect(await post('designer', early.replace(/--cause \w+/, ''))).toEqual(refused(/captured again/));

  const line = await tick();
  github.headRepository = 'fork/library';
  expect(await post('designer', line)).toEqual(refused(/fork.*terminal/));
  github.headRepository = REPOSITORY;
  expect(await post('designer', `Looks right.\r\n${line}\r\n`)).toEqual({
    said: expect.stringContaining('Accepted 10 rungs'),
    pushed: true,
  });
  expect(github.dispatches).toEqual([{ ref: 'brand', inputs: { pull: String(PULL) } }]);
  expect(remote.git('show', '--name-only', '--format=', 'brand')).toMatch(/^(design-ref\/baselines\/tag--\S+\n?)+$/);

  // The same line in a shell, with the artifact at hand.
  const local = checkout().linkPackages();
  const inShell = line.replace('npx --no design-gate', 'node node_modules/storybook-addon-design-gate/dist/cli.js');
  await local.exec('sh', ['-c', `${inShell} --from "$1"`, 'sh', author.path('.design-gate')], { reject: true });
  expect(local.json('design-ref/baselines/tag--s-0.json').reason).toBe(reason);

  // And with `gh`, for which a script that copies the run's output stands in.
  const bare = checkout().linkPackages();
  const gh = `[ "$1 $2 $3 $4 $5 $6" = 'run download 41 --name design-gate --dir' ] || { echo 'no such run' >&2; exit 1; }`;
  bare.write('bin/gh', `#!/bin/sh\n${gh}\ncp -R '${author.path('.design-gate')}/.' "$7"`);
  chmodSync(bare.path('bin/gh'), 0o755);
  const withGh = (command) =>
    bare.exec('sh', ['-c', command], { env: { PATH: `${bare.path('bin')}:${process.env.PATH}` } });
  expect((await withGh(inShell.replace('--run 41', '--run 40'))).stderr).toMatch(
    /could not be downloaded \(no such run/,
  );
  expect((await withGh(inShell)).stdout).toContain('Accepted 10 rungs');

  author.git('pull', '-q', remote.dir, 'brand');
  expect(author.json('design-ref/baselines/tag--s-3.json')).toMatchObject({ by: 'designer', reason });
  expect(await gate()).toBe(0);
  expect(summary.body).toContain('10 passed');
  expect(github.comments.filter(({ body }) => body.startsWith('<!--'))).toHaveLength(2);
  expect([job, local].flatMap((project) => project.list('hacked'))).toEqual([]);
});

test("Storybook's widget leads to the causes, which the panel accepts and undoes as one", async ({
  onTestFinished,
}) => {
  restyle({ brand: '#7c3aed' }, { 'tag--s-3': { count: 8 } }, 'public');
  const port = await getPort({ host: '127.0.0.1' });
  const url = `http://127.0.0.1:${port}`;
  const dev = ['dev', '--ci', '--no-version-updates', '--host', '127.0.0.1', '--port', String(port)];
  const server = library.exec(process.execPath, ['node_modules/.bin/storybook', ...dev]);
  onTestFinished(() => server.kill() && server);
  const isUp = () =>
    fetch(`${url}/iframe.html`).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(isUp, { timeout: 120_000 }).toBe(true);
  await library.cli('run', '--url', url, 'tag--*');

  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
  await page.goto(`${url}/?path=/story/tag--s-0`);
  await page.getByRole('button', { name: 'Expand testing module' }).click();
  await page.getByRole('button', { name: /1 cause explains 9 results/ }).click();
  await page
    .getByRole('checkbox', { name: /--brand/ })
    .first()
    .check();
  await page.getByRole('list', { name: 'To be signed off' }).getByLabel('Tag: S 9').uncheck();
  await page.getByLabel('Reason').fill('new brand');
  await keepScreenshot(page, 'dev-review');
  await page.getByRole('button', { name: 'Accept these' }).click();
  await expect.poll(() => failing(library)).toEqual(['tag--s-3', 'tag--s-9']);
  await page.getByRole('button', { name: 'Undo this sign-off' }).click();
  await expect.poll(() => failing(library)).toHaveLength(10);
});
