import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { modeFile } from '../../scripts/draw-node.js';
import { axeViolations, keepScreenshot, launchBrowser } from '../support/browser.js';
import { makeProject } from '../support/project.js';
import { buttonCss, serveKit, themedFiles, variablesZip } from '../support/themed-project.js';

const [LIGHT, DARK] = ['button--small--light', 'button--small--dark'];
let project, figma, said;
const inBuild = (...args) => project.cli(...args, '--dir', 'storybook-static');
const stored = () => project.list('design-ref/variables/*').map(project.read);

async function run(css, ...args) {
  for (const folder of ['public', 'storybook-static']) project.write(`${folder}/button.css`, buttonCss(css));
  project.commit();
  await inBuild('run', ...args);
  return [LIGHT, DARK].map(project.rung);
}

beforeAll(async () => {
  [project, figma] = [makeProject(null, themedFiles()).linkPackages(), await serveKit()];
  project.env = figma.env;
  said = (await project.cli('init')).stdout;
  await project.exec(process.execPath, ['node_modules/.bin/storybook', 'build', '--quiet'], { reject: true });
  await inBuild('figma', 'sync');
});
afterAll(() => figma.close());

test('Code Connect gives the link and the variant, and the variables let one frame gate both themes', async () => {
  expect(said).toContain('Code Connect: 1 link, for 1 story file');
  expect(await run()).toMatchObject([
    { pass: true, reference: { variant: 'Density=Compact' } },
    { code: 'no-reference' },
  ]);
  expect((await project.cli('import', 'downloads')).stdout).toBe(
    'Imported Color: 3 variables in Kit Dark, Kit Light; the designs use 2',
  );
  expect((await project.cli('status')).stdout).toMatch(/--dark +\(stale\)/);
  const [light, dark] = await run();
  expect([light.findings, dark.findings]).toEqual([[], []]);
  expect(dark).toMatchObject({ pass: true, variableMode: 'Kit Dark', diffRatio: null, layers: { checked: 2 } });
  expect(dark.images.reference).toBeUndefined();
  expect(project.verdict().parity).toMatchObject({ match: 1, partial: 1 });
});

test('a colour that was typed in is a warning in light, and fails in dark with its token and its line', async ({
  onTestFinished,
}) => {
  const [light, dark] = await run({ fill: '#1e1e1e' }, '--reporter', 'html');
  expect(light).toMatchObject({
    pass: true,
    findings: [{ rule: 'token-mismatch', text: expect.stringContaining('var(--kit-color-background-brand)') }],
  });
  expect(dark.changes).toMatchObject([
    {
      from: '#f3f3f3',
      to: '#1e1e1e',
      token: '--kit-color-background-brand',
      source: { file: 'public/button.css', line: 16 },
    },
  ]);
  expect((await project.cli('accept', '--all', '--reason', 'all')).stdout).toContain('Nothing to accept');

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
  await page.goto(`${pathToFileURL(project.path('.design-gate/report/index.html')).href}#rung=${DARK}`);
  await page.getByText('public/button.css:16').waitFor();
  await page.getByText('there is no picture with the variables').waitFor();
  expect(await axeViolations(page, 'body')).toEqual([]);
  await keepScreenshot(page, 'report-theme');
});

test("another token is named as such, and a token's wrong value is looked for in its definition", async () => {
  const [light, dark] = await run({ fill: 'var(--kit-color-text-default)', darkInk: '#444444' });
  expect(light.findings).toMatchObject([{ rule: 'token-mismatch' }]);
  expect(dark.notes.map(({ text, source }) => `${source?.line} ${text.replace(/.*?: /, '')}`).sort()).toEqual([
    '16 background #f3f3f3 → #ffffff (from --kit-color-text-default, and should be var(--kit-color-background-brand))',
    '9 text colour #1e1e1e → #444444 (from --ink-inverse)',
  ]);
});

test.each([
  ['Color.zip', variablesZip().subarray(0, 200), /Color.zip is a damaged zip/],
  ['Dark.tokens.json', modeFile('Kit Dark', { a: '#000000' }).slice(0, -9), /Dark.tokens.json is not valid JSON/],
  ['Dark.tokens.json', modeFile('Kit Dark', { 'a/b': '{c}', c: '{a.b}' }), /aliases that go round: a.b → c → a.b/],
  ['Dark.tokens.json', modeFile('Kit Dark', { a: '{b}' }), /alias \{b\}, and no such variable/],
  ['Dark.tokens.json', '{ "a": { "$value": 1 } }', /not Figma's own export/],
])('a bad %s is refused, and nothing is lost: %#', async (name, content, message) => {
  const before = stored();
  const given = makeProject(null, { [name]: content, 'Other.tokens.json': modeFile('Other', { x: 1 }) });
  expect(await project.cli('import', given.dir)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  expect(stored()).toEqual(before);
});

test("a variable's new value is the design's move, in its mode alone", async () => {
  const dark = { 'background/brand/default': '#fde68a', 'text/on-brand': '#1e1e1e', 'text/default': '#ffffff' };
  const given = makeProject(null, { 'Color.zip': variablesZip(dark) });
  expect((await project.cli('import', given.path('Color.zip'))).stdout).toMatch(
    /#f3f3f3 → #fde68a.*Kit Dark|Kit Dark.*#f3f3f3 → #fde68a/,
  );
  expect(await run()).toMatchObject([{ pass: true }, { changes: [{ from: '#fde68a', moved: 'design' }] }]);
});

test('one mode replaces only itself, an alias is followed, and ids that match nothing are pointed out', async () => {
  const dark = { 'background/brand/default': '{text.default}', 'text/on-brand': '#1e1e1e', 'text/default': '#ffffff' };
  const given = makeProject(null, {
    'Kit Dark.tokens (1).json': `\ufeff${modeFile('Kit Dark', dark)}`,
    'Size/Default.tokens.json': modeFile('Default', { gap: 4 }),
  });
  await project.cli('import', given.path('Kit Dark.tokens (1).json'));
  expect(Object.values(project.json('design-ref/variables/Color.json').variables)[0].values).toEqual({
    'Kit Dark': '#ffffff',
    'Kit Light': '#1e1e1e',
  });
  expect((await project.cli('import', given.path('Size'))).stdout).toContain('no layer of the designs here is bound');
});
