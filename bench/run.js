import { once } from 'node:events';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import sirv from 'sirv';
import { DISTINCT_FILES, generateProject } from './generate.js';
import { measure, median } from './measure.js';
import { timePanel } from './panel.js';

const { values: flags } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    'slow-rounds': { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
    stories: { type: 'string', default: '300' },
  },
});
const cli = [process.execPath, join(import.meta.dirname, '..', 'dist', 'cli.js')];
const checks = JSON.parse((await execa(cli[0], [cli[1], 'doctor', '--json'])).stdout);
const [version, browser] = checks.find(({ name }) => name === 'browser').text.split(' at ');
const wanted = (name) => new RegExp(flags.only).test(name);
const BESIDE = 'design-gate run, beside the 3,000';
const servers = [];

async function build(cwd, name, env) {
  await measure(['storybook', 'build', '--quiet', '-o', `.cache/${name}`], { cwd, env });
  const server = createServer(sirv(join(cwd, '.cache', name), { maxAge: 3600 })).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

function borrowBaselines(from, to, stories) {
  const [source, target] = [from, to].map((project) => join(project, 'design-ref', 'baselines'));
  for (const name of readdirSync(source))
    for (let file = Number(name.split('-')[1]); file < stories / 10; file += DISTINCT_FILES)
      cpSync(join(source, name), join(target, name.replace(/\d+/, file)));
}

async function prepare(stories, lender) {
  const cwd = join(import.meta.dirname, '.cache', String(stories));
  generateProject(cwd, stories, browser);
  const url = await build(cwd, 'built');
  // Every run starts with no output folder, as in CI.
  const fresh = (command, options) => {
    rmSync(join(cwd, '.design-gate'), { recursive: true, force: true });
    return measure(command, { cwd, ...options });
  };
  const first = lender ? undefined : await fresh([...cli, 'run', '--url', url]);
  if (lender) borrowBaselines(lender, cwd, stories);
  else await measure([...cli, 'accept', '--all', '--reason', 'bench'], { cwd });
  return {
    cwd,
    url,
    fresh,
    first,
    gate: (...args) => fresh([...cli, 'run', '--require-reference', '--url', url, ...args]),
  };
}

const { cwd, url, fresh, first, gate } = await prepare(Number(flags.stories));
const testRunner = (folder) => fresh(['test-storybook', '--index-json', '--url', url, '--config-dir', folder]);
const vitest = (...args) => measure(['vitest', 'run', ...args], { cwd, expected: args.length ? [0, 1] : 0 });
const changedUrl = wanted('changed') && (await build(cwd, 'changed', { STORYBOOK_CHANGED: '1' }));
if (wanted('jest-image-snapshot')) await testRunner('snapshot');
if (wanted('addon-vitest')) await vitest('--update');

const contenders = {
  'design-gate run': () => gate(),
  floor: () => measure([process.execPath, join(import.meta.dirname, 'floor.js'), url, browser], { cwd }),
  'default invariants': () => gate('--config', 'invariants.json'),
  'every story changed': () => fresh([...cli, 'run', '--url', changedUrl], { expected: 1 }),
  'jest-image-snapshot': () => testRunner('snapshot'),
  'addon-vitest': () => vitest(),
  'test-storybook alone': () => testRunner('plain'),
  'test-storybook with the hook': () => testRunner('hook'),
};
const samples = { 'first run': [first] };
// These take minutes each, and lie far from their targets.
const isSlow = (name) => /changed|jest|vitest/.test(name);
for (let round = 0; round < Number(flags.rounds); round++)
  for (const [name, run] of Object.entries(contenders).filter(
    ([name]) => wanted(name) && (round < Number(flags['slow-rounds']) || !isSlow(name)),
  )) {
    (samples[name] ??= []).push(await run());
    console.error(name, samples[name].at(-1));
  }
const panel = wanted('panel') ? await timePanel(cwd, browser) : NaN;
if (wanted('3,000 stories')) {
  const large = await prepare(3000, cwd);
  // A shared machine's speed drifts over minutes, so the yardstick is taken right before and after.
  samples[BESIDE] = [await gate()];
  samples['3,000 stories'] = [await large.gate()];
  samples[BESIDE].push(await gate());
}
for (const server of servers) server.close().closeAllConnections();

const of = (name, unit = 'seconds') => median((samples[name] ?? []).map((sample) => sample[unit]));
const own = of('design-gate run');
const targets = [
  ['as fast as jest-image-snapshot', of('jest-image-snapshot') / own, '≥', 7],
  ['as fast as addon-vitest', of('addon-vitest') / own, '≥', 3],
  ["the floor's time", own / of('floor'), '≤', 1.75],
  [
    'test-storybook with the hook, against without',
    of('test-storybook with the hook') / of('test-storybook alone'),
    '≤',
    1.3,
  ],
  ['with the default invariants', of('default invariants') / own, '≤', 1.3],
  ['a first run, against jest-image-snapshot', of('first run') / of('jest-image-snapshot'), '≤', 1],
  ['every story changed, against jest-image-snapshot', of('every story changed') / of('jest-image-snapshot'), '≤', 1],
  ['3,000 stories against 300, time', of('3,000 stories') / of(BESIDE), '≤', 11],
  ['3,000 stories against 300, memory', of('3,000 stories', 'megabytes') / of(BESIDE, 'megabytes'), '≤', 1.5],
  ['one story again from the panel, seconds', panel, '≤', 1],
];
console.log(`${availableParallelism()} × ${cpus()[0].model}, Node ${process.versions.node}, ${version}\n`);
console.log('| Run | Samples | Median seconds | Peak MB |\n| --- | --- | --- | --- |');
for (const [name, { length }] of Object.entries(samples))
  console.log(`| ${name} | ${length} | ${of(name).toFixed(1)} | ${Math.round(of(name, 'megabytes'))} |`);
console.log('\n| Ratio | Measured | Target | Met |\n| --- | --- | --- | --- |');
for (const [name, value, sign, target] of targets.filter(([, value]) => value))
  console.log(
    `| ${name} | ${value.toFixed(2)} | ${sign} ${target} | ${(sign === '≥' ? value >= target : value <= target) ? 'yes' : 'no'} |`,
  );
