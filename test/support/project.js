import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import sharp from 'sharp';
import { globSync } from 'tinyglobby';
import { afterAll } from 'vitest';
import { CLI, ROOT } from './paths.js';

/** As `storybook init` writes them. Yarn's `run` prefers the first to the program of that name. */
export const STORYBOOK_SCRIPTS = { storybook: 'storybook dev -p 6006', 'build-storybook': 'storybook build' };

const made = [];
afterAll(
  () =>
    process.env.KEEP_PROJECTS || made.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

/** Each project has a cache of its own, so that no test passes on another's judgements. */
function cacheOf(dir) {
  const folder = join(tmpdir(), `design-gate-cache-${createHash('sha1').update(dir).digest('hex')}`);
  if (!made.includes(folder)) made.push(folder);
  return folder;
}

/** A user's project in a temporary folder. Pass null for one with no config. */
export function makeProject(config = {}, files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'design gate ')));
  made.push(dir);
  const project = projectIn(dir);
  for (const [file, content] of Object.entries({ ...(config && { 'design-gate.json': config }), ...files }))
    project.write(file, content);
  return project;
}

/** The means to work in a folder as its user would. */
export function projectIn(dir, env = {}) {
  const project = {
    dir,
    env,
    path: (file) => join(dir, file),
    has: (file) => existsSync(join(dir, file)),
    read: (file) => readFileSync(join(dir, file), 'utf8'),
    bytes: (file) => readFileSync(join(dir, file)),
    json: (file) => JSON.parse(project.read(file)),
    remove: (file) => rmSync(join(dir, file), { recursive: true, force: true }),
    list: (pattern) => globSync(pattern, { cwd: dir, dot: true }).sort(),
    write(file, content) {
      mkdirSync(dirname(join(dir, file)), { recursive: true });
      writeFileSync(
        join(dir, file),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
    },
    exec: (program, args, options) =>
      execa(program, args, {
        cwd: dir,
        reject: false,
        all: true,
        ...options,
        env: { NODE_ENV: undefined, DESIGN_GATE_CACHE: cacheOf(dir), ...project.env, ...options?.env },
      }),
    cli: (...args) => project.exec(process.execPath, [CLI, ...args]),
    start: (args, options) => project.exec(process.execPath, [CLI, ...args], options),
    git: (...args) =>
      execaSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: dir }).stdout,
    commit() {
      if (!project.has('.git')) project.git('init', '-q', '-b', 'main');
      project.git('add', '-A');
      project.git('commit', '-q', '--allow-empty', '-m', 'change');
    },
    verdict: () => project.json('.design-gate/verdict.json'),
    rung: (id) => project.verdict().rungs.find((rung) => rung.id === id),
    /** Each rung's status, with the code of its reason. */
    outcomes: () =>
      Object.fromEntries(
        project
          .verdict()
          .rungs.map(({ id, status, reason }) => [id, [status, reason.split(':')[0]].filter(Boolean).join(' ')]),
      ),
    /** Gives it this checkout's packages, and the checkout itself as the product. */
    linkPackages() {
      mkdirSync(project.path('node_modules'));
      for (const name of readdirSync(join(ROOT, 'node_modules')).filter(
        (entry) => entry === '.bin' || !entry.startsWith('.'),
      ))
        symlinkSync(join(ROOT, 'node_modules', name), project.path(`node_modules/${name}`));
      symlinkSync(ROOT, project.path('node_modules/storybook-addon-design-gate'));
      return project;
    },
  };
  return project;
}

/** The design of the fixtures' chip: a rounded tile with a dot. */
export function chipDesign({ fill = '#0f766e', scale = 2, width = 120 } = {}) {
  const shapes = `<rect width="${width}" height="48" rx="12" fill="${fill}"/><circle cx="24" cy="24" r="8" fill="#fff"/>`;
  return sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${48 * scale}" viewBox="0 0 ${width} 48">${shapes}</svg>`,
    ),
  )
    .png()
    .toBuffer();
}
