// @module-tag long
// `run --against` a static build or an address, by every way in.
import { cpSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { imagesDigest } from '../../src/model/selection';
import { FIXTURE_BUILD } from '../support/paths.js';
import { chipDesign, makeProject } from '../support/project.js';
import { listen, serveFixtures } from '../support/server.js';

let base, branch;
beforeAll(async () => void ([base, branch] = await Promise.all([serveFixtures(), serveFixtures()])));
beforeEach(() => void ([base.knobs, branch.knobs] = [{}, {}]));
afterAll(() => [base, branch].forEach((site) => site.close()));

function setUp(config, files) {
  const project = makeProject(config, { '.gitignore': 'built\nshard-*\n', ...files });
  project.env.DESIGN_GATE_CACHE = makeProject(null).dir;
  return { project, run: (...args) => project.cli('run', '--url', branch.url, ...args) };
}

const ID = 'gate--tunable';
const paint = (site, background) => (site.knobs = { style: { background } });

test('a design is judged as before, and a stored baseline is not used', { tags: 'main' }, async () => {
  const { project, run } = setUp({}, { 'design-ref/gate--atom@2x.png': await chipDesign({ fill: '#be123c' }) });
  await run(ID);
  await project.cli('accept', ID, '--reason', 'stored');
  for (const site of [base, branch]) paint(site, '#1d4ed8');
  await run('--against', base.url, ID, 'gate--atom');
  expect(project.rung(ID)).toMatchObject({ status: 'pass', against: base.url });
  expect(project.rung('gate--atom')).toMatchObject({ status: 'fail', reference: { kind: 'export' } });

  // What an address serves is never taken from the cache.
  paint(base, '#a16207');
  expect((await run('--against', base.url, ID)).stdout).toContain('background #a16207 → #1d4ed8');
  const seen = imagesDigest([project.rung(ID)]);
  paint(base, '#be123c');
  await run('--against', base.url, ID);
  expect((await project.cli('accept', ID, '--seen', seen, '--reason', 'blue')).stderr).toContain('image-changed');
  await run('gate--atom');
  expect(project.rung(ID).stale).toBe(true);
});

test('shards take the base from the config, and are merged only if it is the same', async () => {
  const { project, run } = setUp({ against: base.url });
  paint(branch, '#1d4ed8');
  const shard = (index, ...more) =>
    run('gate--{atom,tunable}', '--shard', `${index}/2`, '--output', `shard-${index}`, ...more);
  await Promise.all([shard(1), shard(2)]);
  await project.cli('merge', 'shard-1', 'shard-2');
  expect(project.outcomes()).toEqual({ 'gate--atom': 'pass', [ID]: 'fail ratio' });
  await project.cli('accept', ID, '--reason', 'blue');
  expect(project.verdict()).toMatchObject({ overall: 'pass', against: { name: base.url } });
  await shard(2, '--against', FIXTURE_BUILD);
  expect((await project.cli('merge', 'shard-1', 'shard-2')).stderr).toContain('Give every shard the same --against');
});

test('a cached capture is taken again before a difference that no style explains is blamed on the branch', async () => {
  let fill = 'red';
  const pictures = await listen((_, response) =>
    response
      .writeHead(200, { 'content-type': 'image/svg+xml' })
      .end(`<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z" fill="${fill}"/></svg>`),
  );
  const { project, run } = setUp({ against: 'built' });
  branch.knobs = { style: { backgroundImage: `url(${pictures.url})` } };
  cpSync(FIXTURE_BUILD, project.path('built'), { recursive: true });
  project.write('built/knobs.js', `window.KNOBS = ${JSON.stringify(branch.knobs)}`);
  expect((await run(ID)).exitCode).toBe(0);
  fill = 'blue';
  expect((await run(ID)).exitCode).toBe(0);
  project.write('built/knobs.js', 'window.KNOBS = {}');
  expect((await run(ID)).exitCode).toBe(1);
  pictures.close();
});

test('a base that is the Storybook under test, or that does not answer, is an error', async () => {
  const { project, run } = setUp();
  const codeOf = async (running) => [(await running).exitCode, project.verdict().errors[0].code];
  expect(await codeOf(run('--against', `${branch.url}/index.html`))).toEqual([2, 'no-base']);
  expect(await codeOf(project.cli('run', '--dir', FIXTURE_BUILD, '--against', FIXTURE_BUILD))).toEqual([2, 'no-base']);
  expect(await codeOf(run('--against', `${base.url}/elsewhere`, '--optional'))).toEqual([2, 'base-failed']);
});

test('a story that is left out is not taken for a removed one', async () => {
  const { project, run } = setUp();
  await run('--against', base.url, 'scripted-c--*');
  expect(project.verdict()).toMatchObject({ leftOut: ['scripted-c--untested'], against: { removed: [] } });
});

test.for([503, 404])("a base that answers %i for a story's script is an error", async (status, { onTestFinished }) => {
  const { project, run } = setUp();
  base.intercept = (path, _, response) => /\/gate\.stories.*\.js$/.test(path) && response.writeHead(status).end();
  onTestFinished(() => delete base.intercept);
  expect((await run('--against', base.url, ID)).exitCode).toBe(2);
  expect(project.verdict().errors).toMatchObject([{ code: 'base-failed' }]);
});

test.for(['accept', 'diverge'])(
  'what `%s` signed off against an address is spent once it is merged',
  async (command) => {
    const { project, run } = setUp({ against: base.url }, { '.gitignore': '.design-gate\n' });
    project.commit();
    project.git('checkout', '-q', '-b', 'blue');
    paint(branch, '#1d4ed8');
    await run(ID);
    await project.cli(command, ID, '--reason', 'blue');
    project.commit();
    expect((await run(ID)).exitCode).toBe(0);
    // It is merged and reverted, and a later branch brings the change back.
    project.git('branch', '-f', 'main');
    project.write('later.js', '');
    project.commit();
    expect((await run(ID)).exitCode).toBe(1);
    await project.cli(command, ID, '--reason', 'blue');
    expect(project.verdict().overall).toBe('pass');
  },
);

test('a header that `base64` has wrapped is sent as one line, and no password of an address is shown', async ({
  onTestFinished,
}) => {
  const { project, run } = setUp();
  const lines = ['Zmlyc3QgbGluZQ', 'c2Vjb25kIGxpbmU'];
  project.env.DESIGN_GATE_AUTHORIZATION = project.env.DESIGN_GATE_BASE_AUTHORIZATION = `Basic ${lines.join('\n')}`;
  base.intercept = branch.intercept = (_, { headers }, response) =>
    headers.authorization !== `Basic ${lines.join('')}` && response.writeHead(401).end();
  onTestFinished(() => (base.intercept = branch.intercept = undefined));
  expect((await run('--against', base.url, ID)).exitCode).toBe(0);
  const { all, exitCode } = await run(
    '--against',
    base.url.replace('//', '//me:open/sesame@'),
    '--reporter',
    'html,junit,markdown',
    ID,
  );
  expect(exitCode).toBe(2);
  expect(all + project.list('.design-gate/**').map(project.read).join()).not.toContain('sesame');
});
