import { rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { layeredFiles } from './layered.js';
import { median } from './measure.js';
import { timePanel } from './panel.js';
import { borrowBaselines, browser, lazy, project, version } from './projects.js';
import { screenFiles } from './screens.js';

const { values: flags } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    only: { type: 'string', default: '' },
    stories: { type: 'string', default: '300' },
  },
});
const stories = Number(flags.stories);
const wanted = (name) => new RegExp(flags.only).test(name);

const plain = project('plain', { stories });
const styled = project('styled', { stories, ownCss: true });
const designed = project('designed', { stories });
const unseen = project('unseen', { stories });
const gated = project('gated', { stories, more: { 'design-gate.json': '{ "vitest": true }' } });
const based = project('based', { stories });
const large = project('large', { stories: stories * 10 });
const layered = lazy(async () => project('layered', { more: await layeredFiles(stories) }));
const screens = project('screens', { more: screenFiles(50, 500) });
const denseScreens = project('dense', { more: screenFiles(10, 2000) });

const gateStrictly = async (own, ...args) => own.gate(['--require-reference', '--url', await own.url(), ...args]);
const passing = async (own, references, ...args) => (await own[references](), gateStrictly(own, ...args));
const failing = async (own) => own.gate(['--url', await own.changedUrl()], { expected: 1 });
const vitest = async (own, more) => (await own.screenshots(), own.run(['vitest', 'run'], more));
const testRunner = async (folder) => (
  await plain.baselines(),
  plain.fresh(['test-storybook', '--index-json', '--url', await plain.url(), '--config-dir', folder])
);
const snapshots = lazy(() => testRunner('snapshot'));
const bareVitest = (own, env) => own.fresh(['vitest', 'run', '--config', 'plain-vitest.config.js'], { env });
const warmVitest = lazy(() => bareVitest(plain));
const warmGated = lazy(async () => {
  await plain.baselines();
  await gated.url();
  borrowBaselines(plain, gated, stories);
  await bareVitest(gated, { DESIGN_GATE_BUILD: '.cache/built' });
});

const ISOLATED = 'floor, isolated';
const rows = {
  floor: () => plain.floor(),
  [ISOLATED]: () => plain.floor('--isolated'),
  unchanged: () => passing(plain, 'baselines'),
  'unchanged, own CSS': () => passing(styled, 'baselines'),
  'against a commit, warm cache': async () => (await based.commit(), based.against()),
  'floor at 2x': () => designed.floor('--scale', '2'),
  '2x exports': () => passing(designed, 'exports'),
  '2x exports again': async () => designed.gate(['--require-reference', '--url', await designed.url()], { kept: true }),
  '2x exports with layers': async () => gateStrictly(await layered()),
  'no references': async () => unseen.gate(['--url', await unseen.url()]),
  'all changed': async () => (await plain.baselines(), failing(plain)),
  'unchanged, from source': async () => (await plain.baselines(), plain.gate(['--require-reference'])),
  'addon-vitest: unchanged': () => vitest(plain),
  'addon-vitest: unchanged, own CSS': () => vitest(styled),
  'addon-vitest: no references': async () => {
    await unseen.screenshots();
    rmSync(join(unseen.cwd, 'stories', '__screenshots__'), { recursive: true });
    return unseen.run(['vitest', 'run', '--update'], { expected: [0, 1] });
  },
  'addon-vitest: all changed': () => vitest(plain, { env: { STORYBOOK_CHANGED: '1' }, expected: 1 }),
  'vitest run alone': async () => (await warmVitest(), bareVitest(plain)),
  'vitest run with the gate': async () => (await warmGated(), bareVitest(gated)),
  'vitest run with the gate, on a build': async () => (
    await warmGated(),
    bareVitest(gated, { DESIGN_GATE_BUILD: '.cache/built' })
  ),
  'jest-image-snapshot': async () => (await snapshots(), testRunner('snapshot')),
  'test-storybook alone': () => testRunner('plain'),
  'test-storybook with the hook': () => testRunner('hook'),
  'screens of 500 layers': () => passing(screens, 'exports'),
  'screens of 500 layers, rule off': () => passing(screens, 'exports', '--config', 'no-layers.json'),
  'screens of 2,000 layers': () => passing(denseScreens, 'exports'),
  'screens of 2,000 layers, rule off': () => passing(denseScreens, 'exports', '--config', 'no-layers.json'),
};

const samples = {};
async function sample(name, run) {
  (samples[name] ??= []).push(await run());
  console.error(name, samples[name].at(-1));
}

for (let round = 0; round < Number(flags.rounds); round++)
  for (const [name, run] of Object.entries(rows)) if (wanted(name)) await sample(name, run);
const panel = wanted('panel') ? (await plain.baselines(), await timePanel(plain.cwd, browser)) : NaN;
const [MANY, BESIDE] = ['ten times as many, all changed', 'all changed, right before and after'];
if (wanted(MANY)) {
  await plain.baselines();
  await large.changedUrl();
  borrowBaselines(plain, large, stories * 10);
  // A shared machine's speed drifts over minutes.
  await sample(BESIDE, rows['all changed']);
  await sample(MANY, () => failing(large));
  await sample(BESIDE, rows['all changed']);
}

const of = (name, unit = 'seconds') => median((samples[name] ?? []).map((one) => one[unit]));
const ratio = (name, against, sign, target, unit) => [
  `${name} ÷ ${against}${unit ? `, ${unit}` : ''}`,
  of(name, unit) / of(against, unit),
  sign,
  target,
];
const targets = [
  ratio('unchanged', ISOLATED, '≤', 1.15),
  ratio('unchanged, own CSS', ISOLATED, '≤', 1.15),
  ratio('against a commit, warm cache', 'unchanged', '≤', 1.2),
  ratio('2x exports', ISOLATED, '≤', 1.7),
  ratio('2x exports again', ISOLATED, '≤', 1.15),
  ratio('2x exports with layers', ISOLATED, '≤', 1.7),
  ratio('no references', ISOLATED, '≤', 1.25),
  ratio('all changed', ISOLATED, '≤', 1.6),
  ...['unchanged', 'unchanged, own CSS', 'no references', 'all changed'].map((name) =>
    ratio(`addon-vitest: ${name}`, name, '≥', 2),
  ),
  ratio('addon-vitest: unchanged', 'unchanged, from source', '≥', 2.5),
  ratio('jest-image-snapshot', 'unchanged', '≥', 7),
  ratio('test-storybook with the hook', 'test-storybook alone', '≤', 1.3),
  ...['vitest run with the gate', 'vitest run with the gate, on a build'].flatMap((name) => [
    ratio(name, 'vitest run alone', '≤', 1.5),
    ratio(name, 'addon-vitest: unchanged', '≤', 1),
  ]),
  ...['500', '2,000'].map((layers) =>
    ratio(`screens of ${layers} layers`, `screens of ${layers} layers, rule off`, '≤', 1.2),
  ),
  ratio(MANY, BESIDE, '≤', 11),
  ratio(MANY, BESIDE, '≤', 1.5, 'megabytes'),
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
