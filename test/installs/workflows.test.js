// Runs the steps of the workflows that `init` writes, in fresh projects and against the stand-in for GitHub.
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import yaml from 'js-yaml';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { imagesDigest } from '../../src/model/selection';
import { formatSignOff } from '../../src/wording/sign-off-line';
import { PULL, REPOSITORY, serveGitHub } from '../support/github-server.js';
import { ROOT } from '../support/paths.js';
import { chipDesign, makeProject, STORYBOOK_SCRIPTS } from '../support/project.js';
import { listen } from '../support/server.js';

const MANAGERS = {
  npm: { add: 'npm install --save-dev', run: 'npx --no' },
  pnpm: { add: 'pnpm add --save-dev', run: 'pnpm exec', files: { 'pnpm-workspace.yaml': 'strictDepBuilds: false\n' } },
  yarn: { add: 'yarn add --dev', run: 'yarn run', files: { 'yarn.lock': '' } },
};
const CHIP =
  '<div style="width: 120px; height: 48px; border-radius: 12px; background: #115e59"><svg width="48" height="48"><circle cx="24" cy="24" r="8" fill="#fff"/></svg></div>';

/** The configured registry, without the binaries for other systems. A mirror may lack them, and Yarn asks for all. */
async function serveRegistry() {
  const upstream = (await execa('npm', ['config', 'get', 'registry'])).stdout.replace(/\/$/, '');
  const isOwn = ([name]) => name.includes(`${process.platform}-${process.arch}`) && !name.includes('musl');
  const own = (key, value) =>
    key === 'optionalDependencies' ? Object.fromEntries(Object.entries(value).filter(isOwn)) : value;
  return listen(async ({ url, method, headers }, response) => {
    if (method !== 'GET') return response.writeHead(404).end();
    const reply = await fetch(upstream + url);
    const bytes = Buffer.from(await reply.arrayBuffer());
    // Under Plug'n'Play, sharp finds libvips only if that came from the registry's own address.
    const listing = () =>
      JSON.stringify(JSON.parse(bytes, own)).replace(
        /"tarball":"[^"]*?\/((?:@[^/"]+\/)?[^/"]+\/-\/)/g,
        `"tarball":"http://${headers.host}/$1`,
      );
    const body = reply.ok && !url.endsWith('.tgz') ? listing() : bytes;
    response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') ?? '' }).end(body);
  });
}

let tools, tarball, registry;
afterAll(() => registry?.close());
beforeAll(async () => {
  registry = await serveRegistry();
  // Corepack would change this machine's Node, so the package managers are installed beside a stand-in for it.
  tools = makeProject(null, { 'package.json': {} });
  await tools.exec('npm', ['install', 'pnpm@10', '@yarnpkg/cli-dist@4'], { reject: true });
  tools.write('node_modules/.bin/corepack', '#!/bin/sh\n');
  chmodSync(tools.path('node_modules/.bin/corepack'), 0o755);
  const packed = await execa('npm', ['pack', '--silent', '--pack-destination', tools.dir], { cwd: ROOT });
  tarball = tools.bytes(packed.stdout.split('\n').at(-1));
});

test.for([...Object.entries(MANAGERS), ['npm, against main', { ...MANAGERS.npm, init: ' --against main' }]])(
  'with %s',
  { timeout: 900_000 },
  async ([, { add, run, files, init = '' }], { onTestFinished }) => {
    const [remote, events] = [makeProject(null), makeProject(null)];
    const author = makeProject(null, {
      ...files,
      'package.json': { name: 'ui', private: true, type: 'module', scripts: STORYBOOK_SCRIPTS },
      '.gitignore': 'node_modules\nstorybook-static\n.yarn\n.pnp.*\n',
      '.storybook/main.js': `export default { framework: '@storybook/html-vite', stories: ['../src/*.stories.js'] };\n`,
      'src/chip.stories.js': `export default { title: 'Chip' };\nexport const Drifted = () => '${CHIP}';\n`,
      'design-ref/chip--drifted@2x.png': await chipDesign(),
      'gate.tgz': tarball,
    });
    const headOf = () => ({ ref: 'work', sha: remote.git('rev-parse', 'work') });
    const github = await serveGitHub(headOf);
    onTestFinished(github.close);
    const env = {
      ...github.env,
      PATH: tools.path('node_modules/.bin') + delimiter + process.env.PATH,
      GITHUB_EVENT_PATH: events.path('event.json'),
      GITHUB_OUTPUT: events.path('output'),
      DESIGN_GATE_CACHE: events.path('cache'),
      npm_config_registry: registry.url,
      YARN_NPM_REGISTRY_SERVER: registry.url,
      YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
      YARN_ENABLE_TELEMETRY: '0',
    };
    const shell = (project, script, more) => project.exec('bash', ['-e', '-c', script], { env: { ...env, ...more } });
    const made = await shell(
      author,
      `${add} storybook@10.6 @storybook/html-vite@10.6 vite storybook-addon-design-gate@file:gate.tgz && ${run} design-gate init --ci github${init}`,
    );
    expect(made.exitCode, made.all).toBe(0);
    author.commit();
    author.git('checkout', '-q', '-b', 'work');
    author.write(
      'src/chip.stories.js',
      `${author.read('src/chip.stories.js')}export const New = () => '<p>New</p>';\n`,
    );
    author.commit();
    remote.git('init', '-q', '--bare', '-b', 'work');
    author.git('push', '-q', remote.dir, 'main', 'work');
    if (process.env.ACTIONLINT) expect((await author.exec(process.env.ACTIONLINT, [])).all).toBe('');

    /** Returns the checkout, and what the steps that failed have printed. */
    async function runWorkflow(name, event) {
      const job = makeProject(null);
      job.git('clone', '-q', remote.dir, '.');
      events.write('event.json', event);
      const [{ steps }] = Object.values(yaml.load(job.read(join('.github/workflows', name))).jobs);
      const failed = [];
      for (const step of steps.filter((one) => one.run)) {
        // The machine's own browser is used.
        const BASE = step.env?.BASE && /^ref=(.*)/.exec(events.read('output'))[1];
        const script = step.run.replace('--with-deps', '--help');
        const { exitCode, all } = await shell(job, script, { CI: 'true', GITHUB_SHA: headOf().sha, BASE });
        if (exitCode) failed.push(all.slice(0, 3000));
      }
      return { job, failed };
    }

    const head = { sha: headOf().sha, repo: { full_name: REPOSITORY } };
    const { job, failed } = await runWorkflow('design-gate.yml', { pull_request: { number: PULL, head } });
    expect(failed).toEqual([expect.stringContaining('#0f766e → #115e59')]);
    github.upload(
      head.sha,
      Object.fromEntries(
        job.list('.design-gate/**').map((file) => [file.replace('.design-gate/', ''), job.bytes(file)]),
      ),
    );
    const { rungs, packageManager } = job.verdict();
    const line = {
      ids: ['chip--new'],
      causes: [],
      intended: [],
      todo: ['chip--drifted'],
      seen: imagesDigest(rungs),
      run: '41',
      reason: 'seen',
    };
    const comment = { body: formatSignOff(line, packageManager), user: { login: 'designer' } };
    expect(comment.body.startsWith(`${run} design-gate accept`)).toBe(true);
    expect(
      (await runWorkflow('design-gate-sign-off.yml', { issue: { number: PULL, pull_request: {} }, comment })).failed,
    ).toEqual([]);
    expect((await runWorkflow('design-gate.yml', { inputs: github.dispatches[0].inputs })).failed).toEqual([]);
    expect(remote.git('ls-tree', '-r', '--name-only', 'work')).toMatch(init ? /accepted.chip--new/ : /chip--new.png/);
    expect(github.statuses).toMatchObject([
      { sha: head.sha, state: 'failure' },
      { sha: headOf().sha, state: 'success' },
    ]);
  },
);
