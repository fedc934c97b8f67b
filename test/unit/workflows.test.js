import { execaSync } from 'execa';
import yaml from 'js-yaml';
import { afterEach, expect, test, vi } from 'vitest';
import { reportBase } from '../../src/adapters/github/pull';
import { outdatedWorkflows, wireGitHub } from '../../src/adapters/setup/github';
import { scriptCommand } from '../../src/project/lock-file';
import { openProject } from '../../src/project/project';
import { formatSignOff, parseSignOff } from '../../src/wording/sign-off-line';
import { makeProject } from '../support/project.js';
import { listen } from '../support/server.js';

afterEach(() => vi.unstubAllEnvs());

function written(config, files) {
  const folder = makeProject(config, files);
  const project = openProject({ cwd: folder.dir });
  wireGitHub(project);
  const [signOff, gate] = ['design-gate-sign-off', 'design-gate'].map((name) =>
    yaml.load(folder.read(`.github/workflows/${name}.yml`)),
  );
  return { folder, project, signOff, gate };
}

test.each([
  ['yarn.lock', '# yarn lockfile v1', 'yarn exec -- storybook build'],
  ['yarn.lock', '__metadata:', 'yarn run --binaries-only storybook build'],
  ['bun.lock', '', 'bun x --no-install storybook build'],
])('with %s %s the program builds, and not the script of its name', (lock, text, command) => {
  const { project, gate } = written({}, { [lock]: text });
  expect(gate.jobs.gate.steps.map(({ run }) => run)).toContain(`${command} --stats-json`);
  expect(scriptCommand(project, 'storybook', ['build']).join(' ')).toBe(command);
});

test("a queue and a fork get the status, forks do not cancel each other, and the base's branch fills the cache", () => {
  const { folder, project, signOff, gate } = written({ against: 'origin/main' });
  expect(gate.on).toMatchObject({ merge_group: null, push: { branches: ['main'] } });
  expect(gate.concurrency.group).toContain('pull_request.number');
  expect(signOff.on.workflow_run.workflows).toEqual([gate.name]);
  expect(signOff.jobs['fork-status']).toMatchObject({
    permissions: { statuses: 'write' },
    steps: [{ run: expect.stringContaining('context=design-gate') }],
  });
  expect(written({}).gate.on.push).toBeUndefined();
  expect(outdatedWorkflows(project)).toEqual([]);
  const file = '.github/workflows/design-gate.yml';
  folder.write(file, folder.read(file).replace('  merge_group:\n', ''));
  expect(outdatedWorkflows(project)).toEqual([folder.path(file)]);
});

function baseIn(folder, event) {
  vi.stubEnv('GITHUB_EVENT_PATH', makeProject(null, { 'event.json': event }).path('event.json'));
  vi.stubEnv('GITHUB_OUTPUT', '');
  return reportBase(openProject({ cwd: folder.dir }));
}

test('the base of a queue is the commit before it, and that of a push is itself', async () => {
  const folder = makeProject();
  const [first, second] = [1, 2].map(() => (folder.commit(), folder.git('rev-parse', 'HEAD')));
  expect(await baseIn(folder, { merge_group: { base_sha: first } })).toContain(first);
  expect(await baseIn(folder, { after: second })).toContain(second);
});

const hasLfs = !execaSync('git', ['lfs', 'version'], { reject: false }).failed;

test.runIf(hasLfs)("the base's large files are fetched with the workflow's token", async ({ onTestFinished }) => {
  const folder = makeProject({}, { '.gitattributes': '*.png filter=lfs\n', 'logo.png': 'large' });
  folder.git('init', '-q');
  folder.git('lfs', 'install', '--local');
  folder.commit();
  const [object] = folder.list('.git/lfs/objects/**');
  folder.remove(object);
  const host = await listen(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('x-access-token:test-token')}`) return response.writeHead(401).end();
    const objects = [{ oid: object.split('/').at(-1), size: 5, actions: { download: { href: `${host.url}/file` } } }];
    response
      .writeHead(200, { 'content-type': 'application/vnd.git-lfs+json' })
      .end(url === '/file' ? 'large' : JSON.stringify({ objects }));
  });
  onTestFinished(host.close);
  folder.git('remote', 'add', 'origin', `${host.url}/team/library`);
  vi.stubEnv('GITHUB_SERVER_URL', host.url);
  vi.stubEnv('GITHUB_TOKEN', 'test-token');
  await baseIn(folder, { after: folder.git('rev-parse', 'HEAD') });
  expect(folder.read(object)).toBe('large');
});

test.each(["the brand's new colour", '50% "darker" & $more, “so” `said` \\ Zoë!'])(
  'every shell reads the sign-off for %s alike',
  (reason) => {
    const line = { ids: ['card--dark mode'], causes: [], intended: [], todo: [], seen: 'abc', reason };
    const text = formatSignOff(line);
    // Outside double quotes nothing is special in sh, cmd.exe or PowerShell, and inside them nothing is expanded.
    expect(text).toMatch(/^([\w -]|"[^"$`%!\\^&]*")+$/);
    expect(parseSignOff([text])).toEqual(line);
  },
);
