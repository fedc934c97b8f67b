import { statSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { serveFigma } from '../support/figma-server';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

const FILES = ['A'.repeat(22), 'B'.repeat(22)];
const link = (node, file = FILES[0]) => `https://www.figma.com/design/${file}/Kit?node-id=${node}`;

let figma, site;
beforeEach(async () => void ([figma, site] = [await serveFigma(await chipDesign()), await serveFixtures()]));
afterEach(() => [figma, site].forEach((server) => server.close()));

function linkedProject(links) {
  const project = makeProject({ rungs: links.map((ref, at) => ({ id: `chip-${at}`, story: 'gate--atom', ref })) });
  project.env = { ...figma.env };
  const sync = (...args) => {
    figma.calls = [];
    return project.cli('figma', 'sync', '--url', site.url, 'chip-*', ...args);
  };
  return { project, sync };
}

test('200 links in 2 files take few requests, survive a kill, and then pass offline', async () => {
  const { project, sync } = linkedProject(Array.from({ length: 200 }, (_, at) => link(`1-${at}`, FILES[at % 2])));
  expect((await sync('--dry-run')).stdout).toBe('200 links in 2 files: a sync would take 4 API requests.');
  expect(figma.calls).toEqual([]);

  figma.downloadLimit = 130;
  const killed = sync();
  await expect.poll(() => project.list('design-ref/figma/**/*.png').length).toBeGreaterThan(110);
  killed.kill('SIGKILL');
  await killed;
  expect(figma.calls).toHaveLength(4);
  for (const file of project.list('design-ref/figma/**/*.png'))
    expect(project.bytes(file).equals(figma.png)).toBe(true);

  Object.assign(figma, { downloadLimit: Infinity, imageHeaders: [] });
  expect((await sync()).exitCode).toBe(0);
  expect(figma.imageHeaders.length).toBeLessThan(100);
  expect(JSON.stringify(figma.imageHeaders)).not.toContain('figd_');
  expect(project.list('design-ref/figma/**/*.png')).toHaveLength(200);

  expect((await sync()).stdout).toBe('0 updated, 200 unchanged, 0 failed; 2 API requests.');
  figma.calls = [];
  await project.cli('run', '--url', site.url, process.env.ALL_SYNCED ? 'chip-*' : 'chip-19?', '--require-reference');
  expect(project.verdict().overall).toBe('pass');
  expect(figma.calls).toEqual([]);
});

test("a story's design link is synced with its values, and a wrong size is then the UI's failure", async () => {
  site.knobs = {
    parameters: { design: { type: 'figspec', url: link('5-6'), accessToken: 'figd_in_story' } },
    style: { width: 150, borderRadius: 4 },
  };
  const project = makeProject();
  project.env = figma.env;
  const sync = () => project.cli('figma', 'sync', '--url', site.url, 'gate--tunable');
  await sync();
  expect(project.read('design-ref/frames/gate--tunable.md')).toMatch(
    /Size: 120px × 48px\n- Fill: #0f766e\n- Corner radius: 12px/,
  );
  await project.cli('run', '--url', site.url, 'gate--tunable');
  expect(project.rung('gate--tunable')).toMatchObject({
    status: 'fail',
    reason: expect.stringMatching(/^size: .*150×48.*120×48/),
    notes: [{ text: 'div.chip: border-radius 12px → 4px' }],
  });
  expect(project.list('**').map(project.read).join()).not.toContain('figd_');

  const [image] = project.list('design-ref/figma/**/*.png');
  const written = statSync(project.path(image)).mtimeMs;
  figma.version = '2';
  expect((await sync()).stdout).toBe('0 updated, 1 unchanged, 0 failed; 3 API requests.');
  expect(statSync(project.path(image)).mtimeMs).toBe(written);
});

test('a deleted node, a set and a hidden node are named, the others are kept, and none costs a request again', async () => {
  const { project, sync } = linkedProject([
    link('1-1'),
    link('404-1'),
    link('9-9'),
    link('0-0'),
    `https://www.figma.com/design/${FILES[0]}/Kit`,
  ]);
  const { exitCode, stdout } = await sync();
  expect(exitCode).toBe(1);
  for (const said of [
    /chip-1: the node 404:1 is no longer/,
    /component set.*\n.*Chip 9:10 .*node-id=9-10/,
    /chip-3: .*nothing to draw/,
    /chip-4: .*names a whole file/,
  ])
    expect(stdout).toMatch(said);
  expect(project.list('design-ref/figma/**/*.png')).toHaveLength(1);
  expect((await sync()).stdout).toMatch(/1 unchanged, 4 failed; 1 API request/);
});

test('it waits out a short limit, splits a batch that times out, and does without the metadata scope', async () => {
  const { sync } = linkedProject([1, 2, 3, 4].map((node) => link(`1-${node}`)));
  figma.refuse = (url) => {
    if (figma.calls.length === 1 && !url.pathname.endsWith('meta'))
      return { status: 429, body: { status: 429, err: 'Rate limit exceeded' }, headers: { 'retry-after': '1' } };
    if (url.pathname.endsWith('meta'))
      return { status: 403, body: { error: true, status: 403, message: 'Invalid scope(s)' } };
    const ids = url.searchParams.get('ids').split(',').length;
    if (url.pathname.includes('images') && ids > 1)
      return ids > 2
        ? { status: 400, body: { status: 400, err: 'Render timeout, try requesting fewer or smaller images' } }
        : { status: 500, body: {} };
  };
  expect((await sync()).stdout).toMatch(/^4 updated/);
  expect((await sync()).stdout).toMatch(/4 unchanged, 0 failed; 2 API requests/);
});

test.each([
  [
    { status: 429, body: {}, headers: { 'retry-after': '259200', 'x-figma-rate-limit-type': 'low' } },
    2,
    /lasts until \d{4}-.*six requests a month/,
  ],
  [{ status: 403, body: { status: 403, err: 'Token expired' } }, 2, /refused the token \(Token expired\)/],
  [{ status: 403, body: { status: 403, err: 'File not exportable' } }, 1, /forbids exporting/],
  [{ status: 404, body: { status: 404, err: 'Not found' } }, 1, /has no file B+/],
])('%j in one file keeps what the other gave', async (refusal, exitCode, message) => {
  const { project, sync } = linkedProject(FILES.map((file) => link('1-1', file)));
  figma.refuse = (url) => (url.pathname.includes(FILES[1]) ? refusal : undefined);
  expect(await sync()).toMatchObject({ exitCode, stdout: expect.stringMatching(message) });
  expect(project.list('design-ref/figma/**/*.png')).toHaveLength(1);
});

test('import copies the exports whose names fit one story, and lists the rest', async () => {
  const png = await chipDesign();
  const project = makeProject(
    {},
    {
      'in/Gate/Atom@2x.png': png,
      'in/Gate/Atom.png': png,
      'in/gate screen.jpg': Buffer.from([0xff, 0xd8, 0xff]),
      'in/Late Font.png': png,
      'in/Hard/late-font.png': png,
      'in/Logo.png': png,
    },
  );
  const { stdout } = await project.cli('import', 'in', '--url', site.url);
  for (const said of [
    /matched .*Atom@2x.png → design-ref\/gate--atom@2x.png/,
    /skipped .*Atom.png/,
    /failed .*is a JPEG/,
    /ambiguous .*Late Font/,
    /unmatched .*Logo/,
  ])
    expect(stdout).toMatch(said);
  expect(project.list('design-ref/**')).toEqual(['design-ref/gate--atom@2x.png']);
});
