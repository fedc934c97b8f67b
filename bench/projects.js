import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import sirv from 'sirv';
import { DISTINCT_FILES, generateProject, STORIES_PER_FILE } from './generate.js';
import { measure } from './measure.js';

const cli = [process.execPath, join(import.meta.dirname, '..', 'dist', 'cli.js')];
const checks = JSON.parse((await execa(cli[0], [cli[1], 'doctor', '--json'])).stdout);
export const [version, browser] = checks.find(({ name }) => name === 'browser').text.split(' at ');

export function lazy(make) {
  let made;
  return () => (made ??= { value: make() }).value;
}

/** A generated project. What it needs is built when it is first asked for, and is never timed. */
export function project(name, options) {
  const cwd = join(import.meta.dirname, '.cache', name);
  const generated = lazy(() => generateProject(cwd, browser, options));
  const run = (command, more) => (generated(), measure(command, { cwd, ...more }));
  const build = async (folder, env) => {
    await run(['storybook', 'build', '--quiet', '-o', `.cache/${folder}`], { env });
    const server = createServer(sirv(join(cwd, '.cache', folder), { maxAge: 3600 }))
      .listen(0, '127.0.0.1')
      .unref();
    await once(server, 'listening');
    return `http://127.0.0.1:${server.address().port}`;
  };
  const [url, changedUrl] = [lazy(() => build('built')), lazy(() => build('changed', { STORYBOOK_CHANGED: '1' }))];
  const cache = join(cwd, '.cache', 'design-gate');
  /** Starts with no output folder, as in CI, and with no cache unless that is `kept`. */
  const fresh = (command, { kept, ...more } = {}) => {
    for (const folder of [join(cwd, '.design-gate'), ...(kept ? [] : [cache])])
      rmSync(folder, { recursive: true, force: true });
    return run(command, { ...more, env: { DESIGN_GATE_CACHE: cache, ...more.env } });
  };
  const floor = async (...args) =>
    run([process.execPath, join(import.meta.dirname, 'floor.js'), await url(), browser, ...args]);
  const against = async () =>
    fresh([...cli, 'run', '--require-reference', '--url', await url(), '--against', 'HEAD'], { kept: true });
  return {
    cwd,
    against,
    /** Commits the project, and fills the cache for that commit. */
    commit: lazy(async () => {
      generated();
      writeFileSync(join(cwd, '.gitignore'), '.cache\n.design-gate\nnode_modules\n');
      // The generated `.git` only marks the root. Git would pass over it, and commit in this repository.
      const folder = join(cwd, '.git');
      rmSync(folder, { recursive: true });
      const git = execa({ cwd, env: { GIT_DIR: folder, GIT_WORK_TREE: cwd } });
      await git`git init -q`;
      await git`git add -A`;
      await git`git -c user.name=bench -c user.email=bench@example.com commit -q -m stories`;
      await against();
    }),
    url,
    changedUrl,
    run,
    fresh,
    floor,
    gate: (args, more) => fresh([...cli, 'run', ...args], more),
    baselines: lazy(async () => {
      await fresh([...cli, 'run', '--url', await url()]);
      await run([...cli, 'accept', '--all', '--reason', 'bench']);
    }),
    exports: lazy(async () => {
      generated();
      mkdirSync(join(cwd, 'design-ref'), { recursive: true });
      await floor('--scale', '2', '--save', 'design-ref');
    }),
    screenshots: lazy(() => run(['vitest', 'run', '--update'], { expected: [0, 1] })),
  };
}

/** Gives a large project the baselines of a small one, whose files it repeats. */
export function borrowBaselines(from, to, stories) {
  const [source, target] = [from, to].map(({ cwd }) => join(cwd, 'design-ref', 'baselines'));
  for (const name of readdirSync(source))
    for (let file = Number(name.split('-')[1]); file < stories / STORIES_PER_FILE; file += DISTINCT_FILES)
      cpSync(join(source, name), join(target, name.replace(/\d+/, file)));
}
