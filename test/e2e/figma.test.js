// @module-tag long
import { rmSync, statSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { serveFigma, VARIANTS } from '../support/figma-server';
import { chipDesign, makeProject } from '../support/project.js';
import { listen, serveFixtures } from '../support/server.js';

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
  expect((await sync('--dry-run')).stdout).toBe(
    "200 frames in 2 files: a sync would take 6 API requests. Of 200 new links, each that is a component set adds its variants, and their renders' requests.",
  );
  expect(figma.calls).toEqual([]);

  figma.downloadLimit = 130;
  const killed = sync();
  await expect.poll(() => project.list('design-ref/figma/**/*.png').length).toBeGreaterThan(110);
  killed.kill('SIGKILL');
  await killed;
  expect(figma.calls.filter(({ pathname }) => !pathname.endsWith('components'))).toHaveLength(4);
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
    changes: [
      { layer: 'Chip 5:6', property: 'border-radius', from: '12px', to: '4px' },
      { property: 'width', from: '120px', to: '150px' },
    ],
  });
  expect(project.list('**').map(project.read).join()).not.toContain('figd_');

  const [image] = project.list('design-ref/figma/**/*.png');
  const written = statSync(project.path(image)).mtimeMs;
  figma.version = '2';
  expect((await sync()).stdout).toBe('0 updated, 1 unchanged, 0 failed; 4 API requests.');
  expect(statSync(project.path(image)).mtimeMs).toBe(written);
});

test('a deleted node, a page and a hidden node are named, the others are kept, and only a failed render is asked for again', async () => {
  const { project, sync } = linkedProject([
    link('1-1'),
    link('404-1'),
    link('8-8'),
    link('8-8'),
    link('0-0'),
    `https://www.figma.com/design/${FILES[0]}/Kit`,
  ]);
  const { exitCode, stdout } = await sync();
  expect(exitCode).toBe(1);
  for (const said of [
    /chip-1: the node 404:1 is no longer/,
    /chip-2, chip-3: "Chips" is a page or a section/,
    /chip-4: Figma drew nothing/,
    /chip-5: .*names a whole file/,
  ])
    expect(stdout).toMatch(said);
  expect(project.list('design-ref/figma/**/*.png')).toHaveLength(1);
  expect((await sync()).stdout).toMatch(/1 unchanged, 3 failed; 2 API requests/);
  expect(figma.calls.at(-1).searchParams.get('ids')).toBe('0:0');
});

test('an export that the first release synced gains its layers at the next sync', async () => {
  const { project, sync } = linkedProject([link('1-1')]);
  await sync();
  const [layers] = project.list('design-ref/figma/**/*.layers.json');
  rmSync(project.path(layers));
  await project.cli('run', '--url', site.url, 'chip-0');
  expect([project.rung('chip-0').pass, project.rung('chip-0').layers]).toEqual([true, undefined]);
  await sync();
  await project.cli('run', '--url', site.url, 'chip-0');
  expect(project.rung('chip-0')).toMatchObject({ pass: true, layers: { checked: 2, total: 2 } });
});

test('one link to a set of 48 variants gates each story and its hover state, in three requests', async () => {
  const colourOf = (name) => VARIANTS.find((variant) => variant.name === name).colour;
  const chip = (rest, hover) =>
    `<style>.chip { width: 120px; height: 48px; border-radius: 12px; background: radial-gradient(circle at 24px 24px, #fff 7.75px, #0000 8.25px) ${rest} } .chip:hover { background-color: ${hover} }</style><div class="chip"></div>`;
  const [rest, hover] = ['Default', 'Hover'].map((state) => colourOf(`Variant=Danger, Size=Large, State=${state}`));
  const show = (markup) => {
    const states = { hover: [{ type: 'hover', selector: '.chip' }], open: [{ type: 'click', selector: '.chip' }] };
    site.knobs = {
      args: { variant: 'danger', size: 'lg' },
      parameters: { design: { type: 'figma', url: link('9-9') }, designGate: { states, modes: { web: { markup } } } },
    };
  };
  show(chip(rest, hover));
  const project = makeProject();
  project.env = figma.env;
  const cli = (...args) => project.cli(...args, '--url', site.url, 'markup--page');
  const { stdout, exitCode } = await cli('figma', 'sync');
  expect([exitCode, figma.calls.length, project.list('design-ref/figma/**/*.png').length]).toEqual([0, 3, 48]);
  expect(stdout).toMatch(
    /Chip: no story covers \[Variant=Primary, Size=Medium, State=Default\][^]*no single variant fits markup--page--web--open/,
  );
  expect((await cli('figma', 'sync')).stdout).toMatch(/0 updated, 2 unchanged, 0 failed; 1 API request/);

  await cli('run');
  expect(project.outcomes()).toEqual({
    'markup--page--web': 'pass',
    'markup--page--web--hover': 'pass',
    'markup--page--web--open': 'skipped no-reference',
  });
  expect(project.rung('markup--page--web--hover').reference.variant).toBe('Variant=Danger, Size=Large, State=Hover');
  expect(project.rung('markup--page--web--open').findings[0].text).toMatch(
    /no variant of "Chip" fits.*\[Variant=Primary/,
  );
  expect(JSON.parse((await project.cli('status', '--json')).stdout).sets).toMatchObject([
    { uncovered: { length: 46 }, unfitted: ['markup--page--web--open'] },
  ]);

  show(chip(rest, rest).replace(/radial-gradient.*?25px\) /, ''));
  await cli('run');
  expect(project.rung('markup--page--web--hover').changes).toContainEqual(
    expect.objectContaining({ property: 'background-color', from: hover, to: rest }),
  );
});

test('an outage is waited out and never split, and the proxy is used', async () => {
  const { project, sync } = linkedProject([1, 2, 3, 4].map((node) => link(`1-${node}`)));
  figma.refuse = (url) =>
    url.pathname.includes('images') && figma.calls.length < 3 ? { status: 503, body: {} } : undefined;
  expect((await sync()).stdout).toMatch(/^4 updated.*4 API requests/m);
  figma.refuse = () => ({ status: 502, body: {} });
  expect(await sync('--force')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/outage[^]*4 API requests/),
  });

  const tunnels = [];
  const proxy = await listen(() => {});
  proxy.server.on('connect', ({ url }, socket) => (tunnels.push(url), socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')));
  Object.assign(project.env, {
    HTTPS_PROXY: proxy.url,
    https_proxy: proxy.url,
    NO_PROXY: '',
    no_proxy: '',
    DESIGN_GATE_FIGMA_API: figma.env.DESIGN_GATE_FIGMA_API.replace('http:', 'https:'),
  });
  await sync().finally(proxy.close);
  expect(tunnels).toEqual([new URL(figma.env.DESIGN_GATE_FIGMA_API).host]);
});

test('it waits out a short limit, splits a batch that times out, and does without the metadata scope', async () => {
  const { sync } = linkedProject([1, 2, 3, 4].map((node) => link(`1-${node}`)));
  figma.refuse = (url) => {
    if (figma.calls.length === 1 && !url.pathname.endsWith('meta'))
      return { status: 429, body: { status: 429, err: 'Rate limit exceeded' }, headers: { 'retry-after': '1' } };
    if (url.pathname.endsWith('meta'))
      return { status: 403, body: { error: true, status: 403, message: 'Invalid scope(s)' } };
    const ids = url.searchParams.get('ids')?.split(',').length;
    if (url.pathname.includes('images') && ids > 1)
      return ids > 2
        ? { status: 400, body: { status: 400, err: 'Render timeout, try requesting fewer or smaller images' } }
        : { status: 500, body: {} };
  };
  expect((await sync()).stdout).toMatch(/^4 updated/m);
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
  [{ status: 403, body: { status: 403, err: 'Forbidden' } }, 1, /refused the file B+/],
  [{ status: 404, body: { status: 404, err: 'Not found' } }, 1, /has no file B+/],
])('%j in one file keeps what the others gave', async (refusal, exitCode, message) => {
  const { project, sync } = linkedProject([...FILES, 'C'.repeat(22)].map((file) => link('1-1', file)));
  figma.refuse = (url) => (url.pathname.includes(FILES[1]) ? refusal : undefined);
  expect(await sync()).toMatchObject({ exitCode, stdout: expect.stringMatching(message) });
  // Only a rate limit holds for the files after it too.
  expect(project.list('design-ref/figma/**/*.png')).toHaveLength(refusal.status === 429 ? 1 : 2);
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
  expect(project.list('design-ref/*')).toEqual(['design-ref/gate--atom@2x.png']);
});

test("import picks variants as sync does, keeps any scale and a node file, and offers a component's stories", async () => {
  site.knobs = { args: { variant: 'primary', size: 'md' }, parameters: { designGate: { states: { hover: [] } } } };
  const png = await chipDesign();
  const named = (variant, state) => `in/Markup/Variant=${variant}, Size=Medium, State=${state}@0.5x`;
  const node = { name: 'Chip', type: 'FRAME', absoluteBoundingBox: { x: 0, y: 0, width: 120, height: 48 } };
  const project = makeProject(
    {},
    {
      [`${named('Primary', 'Default')}.png`]: png,
      [`${named('Primary', 'Default')}.figma.json`]: node,
      [`${named('Primary', 'Hover')}.png`]: png,
      [`${named('Danger', 'Default')}.png`]: png,
      'in/Gate@2x.png': png,
    },
  );
  expect((await project.cli('import', 'in', '--url', site.url)).stdout).toMatch(
    /ambiguous +in\/Gate@2x.png: it could be gate--atom, /,
  );
  expect(project.list('design-ref/*')).toEqual([
    'design-ref/markup--page--hover@0.5x.png',
    'design-ref/markup--page@0.5x.figma.json',
    'design-ref/markup--page@0.5x.png',
  ]);
});
