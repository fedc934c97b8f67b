// @module-tag long
import sharp from 'sharp';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { CLI } from '../support/paths.js';
import { chipDesign, makeProject } from '../support/project.js';
import { listen, serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void Object.assign(site, { knobs: {}, intercept: undefined }));
afterAll(() => site.close());
const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);

const html = (markup) => `return ${JSON.stringify(markup)}`;
const textOf = (project, id) => project.json(`.design-gate/rungs/${id}/capture.json`).facts.elements.at(-1).text;
const findings = (project, id) => project.rung(id).findings.map(({ rule, text }) => `${rule}: ${text}`);

test("Chromatic's keys reach the browser, and one that cannot is a finding", async () => {
  const queries = ['(forced-colors: active)', '(prefers-reduced-motion: reduce)', 'print'];
  const probe = `return '<p>' + [...${JSON.stringify(queries)}.map((query) => +matchMedia(query).matches), navigator.language, navigator.maxTouchPoints, innerWidth] + '</p>'`;
  const modes = { de: { locale: 'de-DE' }, touch: { hasTouch: true }, half: { viewport: '400px-100pct' } };
  site.knobs.files = {
    a: {
      one: probe,
      oneParameters: { chromatic: { forcedColors: 'active', prefersReducedMotion: 'reduce', media: 'print' } },
      two: probe,
      twoParameters: { chromatic: { modes } },
      three: html('<div style="height: 3000px; background: teal"></div>'),
      threeParameters: { chromatic: { cropToViewport: true, pauseAnimationAtEnd: false, diffThreshold: 0.2 } },
      four: probe,
    },
  };
  const project = makeProject();
  await run(project, 'scripted-a--*', '--workers', '1');
  expect(
    ['one', 'two--de', 'two--touch', 'two--half', 'four'].map((id) => textOf(project, `scripted-a--${id}`)),
  ).toEqual([
    '1,1,1,en-US,0,1280',
    '0,0,0,de-DE,0,1280',
    '0,0,0,en-US,1,1280',
    '0,0,0,en-US,0,400',
    '0,0,0,en-US,0,1280',
  ]);
  expect(project.rung('scripted-a--three').capture.height).toBe(704);
  expect(findings(project, 'scripted-a--three')).toEqual([
    expect.stringMatching(/^ignored-parameter: .*pauseAnimationAtEnd/),
  ]);
});

test('a story tagged !test has a rung only if something asks for it', async () => {
  const id = 'scripted-c--untested';
  const hasRung = async (project) => (await run(project, 'scripted-c--*'), id in project.outcomes());
  const plain = makeProject();
  expect((await run(plain, 'scripted-c--*')).stdout).toContain(`tagged !test and have no reference (1): ${id}`);
  expect(plain.outcomes()).not.toHaveProperty(id);
  expect(await hasRung(makeProject({}, { [`design-ref/${id}@2x.png`]: await chipDesign() }))).toBe(true);
  expect(await hasRung(makeProject({ rungs: [{ id, story: id }] }))).toBe(true);
  site.knobs.files = { c: { oneParameters: { designGate: { builtFrom: [id] } } } };
  expect(await hasRung(plain)).toBe(true);
});

test('placeholders, display: contents, a time with a space and an open select are not lost', async () => {
  site.knobs.files = {
    a: {
      one: html(
        '<style>::placeholder { color: #ccc }</style><input placeholder="Search"><input placeholder="Off" disabled>',
      ),
      two: html(
        '<p>Outside</p><div id="part" style="display: contents"><div style="width: 40px; height: 30px; background: teal"></div></div>',
      ),
      twoParameters: { designGate: { crop: '#part' } },
      three: `return '<p>' + new Date().toISOString().slice(0, 16) + '</p>'`,
      threeParameters: { designGate: { now: '2031-03-01 09:30' } },
      four: html('<select><option>One</option><option>Two</option></select>'),
      fourParameters: { designGate: { states: { open: [{ type: 'click', selector: 'select' }] } } },
    },
  };
  const project = makeProject();
  await run(project, 'scripted-a--*');
  expect(findings(project, 'scripted-a--one')).toEqual([
    expect.stringMatching(/^contrast-aa: input "Search": #cccccc on #ffffff/),
  ]);
  expect(project.rung('scripted-a--two').capture).toMatchObject({ width: 40, height: 30 });
  expect(textOf(project, 'scripted-a--three')).toBe('2031-03-01T09:30');
  expect(project.rung('scripted-a--four--open').unchecked).toMatchObject([{ what: 'the open list of select' }]);
});

test('credentials follow no redirect, and network.allow keeps other hosts out', async () => {
  const heard = [];
  const other = await listen((request, response) => (heard.push(request.headers.authorization), response.end()));
  other.server.on('upgrade', (_, socket) => (heard.push('socket'), socket.destroy()));
  site.intercept = (pathname, request, response) =>
    request.headers.authorization !== 'secret'
      ? response.writeHead(401).end()
      : pathname === '/away' && response.writeHead(302, { location: other.url }).end();
  const worker = `new Worker(URL.createObjectURL(new Blob(['fetch("${other.url}").catch(() => {})'])))`;
  site.knobs.files = {
    b: {
      one: `${worker}; new WebSocket('${other.url.replace('http', 'ws')}'); return '<p>Text<img alt="" src="/away"><img alt="" src="${other.url}/x"></p>'`,
    },
  };
  const attempt = async (config) => {
    heard.length = 0;
    const project = Object.assign(makeProject(config), { env: { DESIGN_GATE_AUTHORIZATION: 'secret' } });
    await run(project, 'scripted-b--one');
    expect(project.rung('scripted-b--one').renderValid).toBe(true);
    return findings(project, 'scripted-b--one');
  };
  await attempt({ network: { allow: [new URL(other.url).host] } });
  expect(heard.length).toBeGreaterThan(1);
  expect(heard).not.toContain('secret');
  expect(await attempt({ strict: true, network: { allow: ['fonts.example.com'] } })).toEqual([
    'refused-host: 127.0.0.1 is not in network.allow, so its requests were refused',
  ]);
  expect(heard).toEqual([]);
  other.close();
});

test('a huge export and a huge story are judged by their sizes', async () => {
  const header = await sharp({ create: { width: 9000, height: 11_000, channels: 3, background: '#fff' } })
    .png()
    .toBuffer();
  // Cut short, so any attempt to decode it would be another error.
  const project = makeProject({}, { 'design-ref/scripted-b--one@2x.png': header.subarray(0, 20_000) });
  site.knobs.files = {
    b: {
      two: `addEventListener('scroll', () => fetch('/scrolled')); return '<div style="height: 1000000px; background: teal"></div>'`,
    },
  };
  await run(project, 'scripted-b--*');
  expect(Object.values(project.outcomes())).toEqual(['error reference-mismatch', 'error too-large']);
  expect(site.requested).not.toContain('/scrolled');
});

test('a change inside a submodule is a UI change', async () => {
  const library = makeProject(null, { 'Button.tsx': 'before' });
  library.commit();
  const project = makeProject({}, { '.gitignore': '.design-gate' });
  project.commit();
  project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.dir, 'ui');
  project.commit();
  expect((await run(project, 'gate--atom', '--changed')).stdout).toContain('no UI file has changed');
  await run(project, 'gate--atom');
  project.write('ui/Button.tsx', 'after');
  expect((await project.exec(process.execPath, [CLI, 'hook', 'stop'], { input: '{}' })).stdout).toContain('stale');
  expect((await run(project, 'gate--atom', '--changed')).stdout).not.toContain('no UI file has changed');
});

test('the stop hook finds its config from any package, warns if it is gone, and waits for background tasks', async () => {
  const repository = makeProject(null, { 'packages/ui/Button.tsx': '', 'packages/api/index.ts': '' });
  repository.commit();
  await repository.exec(process.execPath, [CLI, 'init', '--agent'], { cwd: repository.path('packages/ui') });
  const { hooks, permissions } = repository.json('packages/ui/.claude/settings.json');
  expect(hooks.Stop[0].hooks[0].command).toMatch(/hook stop --config packages\/ui\/design-gate.json$/);
  expect(permissions.ask).toContain('PowerShell(*design-gate* accept*)');
  const stop = async (config, more) =>
    (
      await repository.exec(process.execPath, [CLI, 'hook', 'stop', '--config', config], {
        input: JSON.stringify({ cwd: repository.path('packages/api'), ...more }),
      })
    ).stdout;
  for (let wait = 0; wait < 3; wait++)
    expect(await stop('packages/ui/design-gate.json', { background_tasks: [{ type: 'subagent' }] })).toBe('');
  expect(
    await stop('packages/ui/design-gate.json', {
      background_tasks: [{ type: 'shell', command: 'storybook dev' }, { type: 'monitor' }],
    }),
  ).toContain('"decision":"block"');
  expect(await stop('packages/gone/design-gate.json')).toMatch(/systemMessage.*NOT verified.*does not exist/);
});

test('JUnit attaches the images, the diff first', async () => {
  const project = makeProject({}, { 'design-ref/gate--atom@2x.png': await chipDesign({ fill: '#000' }) });
  await run(project, 'gate--atom', '--reporter', 'junit');
  expect(project.read('.design-gate/junit.xml')).toContain(
    '<system-out>[[ATTACHMENT|.design-gate/rungs/gate--atom/diff.png]]',
  );
});
