// @module-tag long
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void Object.assign(site, { knobs: {}, intercept: undefined }));
afterAll(() => site.close());
const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);

const hashes = (project) => Object.fromEntries(project.verdict().rungs.map(({ id, capture }) => [id, capture?.hash]));
const says = (expression) => `return '<p>' + (${expression}) + '</p>'`;

const SETUP = `
  window.brand = 'Acme';
  Array.prototype.extra = () => 'patched';
  customElements.define('x-mark', class extends HTMLElement { connectedCallback() { this.textContent = 'mark'; } });
  addEventListener('ask', (event) => event.preventDefault());
  document.body.insertAdjacentHTML('beforeend', '<svg hidden><symbol id="dot"><rect width="20" height="20"/></symbol></svg>');`;
const USES = {
  one: `return '<p>Uses <x-mark></x-mark><svg width="20" height="20"><use href="#dot"/></svg></p>'`,
  two: says(`[window.brand, [].extra?.(), dispatchEvent(new Event('ask', { cancelable: true }))]`),
};
const COUNTS = says('state.count = (state.count ?? 0) + 1');

test('stories that leak give one verdict, whatever the order, the workers and the shards', async () => {
  const files = {
    a: { top: SETUP, ...USES, three: COUNTS, four: COUNTS, five: COUNTS },
    b: { top: SETUP, ...USES },
    c: { top: SETUP, ...USES },
  };
  site.knobs = { files };
  const project = makeProject();
  await run(project, 'scripted-*', '--repeat', '2');
  await project.cli('accept', '--all', '--reason', 'each in a clean page');
  const index = await (await fetch(`${site.url}/index.json`)).json();
  const entries = Object.entries(index.entries).filter(([id]) => id.startsWith('scripted-'));
  files.b.top = '';

  const plans = fc.record({
    order: fc.shuffledSubarray(entries, { minLength: entries.length }),
    workers: fc.integer({ min: 1, max: 3 }),
    shards: fc.integer({ min: 1, max: 2 }),
  });
  const seen = [];
  for (const { order, workers, shards } of fc.sample(plans, {
    seed: 17,
    numRuns: Number(process.env.SHUFFLES ?? 4),
  })) {
    site.extras['/index.json'] = ['application/json', JSON.stringify({ ...index, entries: Object.fromEntries(order) })];
    const outputs = Array.from({ length: shards }, (_, at) => `out-${seen.length}/${at}`);
    for (const [at, output] of outputs.entries())
      await run(project, '--workers', String(workers), '--shard', `${at + 1}/${shards}`, '--output', output);
    await project.cli('merge', `out-${seen.length}/*`);
    const failing = project.verdict().rungs.filter(({ pass }) => !pass);
    expect(failing.map(({ id }) => id)).toEqual(['scripted-b--one', 'scripted-b--two']);
    seen.push(hashes(project));
  }
  delete site.extras['/index.json'];
  for (const other of seen) expect(other).toEqual(seen[0]);
});

test.each([
  ['a variable of the file', 'state.on = true', 'state.on'],
  ['a global', 'window.on = true', 'window.on'],
  [
    'a custom element',
    `customElements.get('x-on') ?? customElements.define('x-on', class extends HTMLElement {})`,
    `!!customElements.get('x-on')`,
  ],
])('a first run is not fooled by %s that a sibling leaves', async (_, leave, read) => {
  site.knobs = { files: { a: { one: `${leave}; return '<p>One</p>'`, three: says(read), four: says(read) } } };
  const [quick, alone] = [makeProject(), makeProject()];
  await run(quick, 'scripted-a--*', '--workers', '1');
  await run(alone, 'scripted-a--{three,four}', '--repeat', '2');
  expect(hashes(quick)).toMatchObject(hashes(alone));
});

test('a file costs one page load for each order, whether its stories are new or match', async () => {
  const project = makeProject();
  const loadsOf = async () => {
    site.loads = 0;
    await run(project, 'scripted-a--*', '--workers', '1');
    return site.loads;
  };
  expect(await loadsOf()).toBe(2);
  await project.cli('accept', '--all', '--reason', 'first');
  expect([await loadsOf(), project.verdict().overall]).toEqual([2, 'pass']);
});

test('a plain story costs one screenshot when it is new or matches, and one more to prove a cause', async () => {
  const project = makeProject();
  project.env = { DEBUG: 'pw:protocol' };
  const screenshotsWith = async (colour) => {
    const script = `return '<p style="color: ${colour}">Text</p>'`;
    site.knobs = { files: { a: { one: script, two: script, three: script } } };
    const { stderr } = await run(project, 'scripted-a--{one,two,three}', '--workers', '1');
    return stderr.match(/"Page.captureScreenshot"/g).length;
  };
  expect(await screenshotsWith('teal')).toBe(3);
  await project.cli('accept', '--all', '--reason', 'first');
  expect([await screenshotsWith('teal'), await screenshotsWith('navy')]).toEqual([3, 6]);
  expect(project.verdict().rungs).toMatchObject(Array(3).fill({ changes: [{ property: 'color', to: '#000080' }] }));
});

test.each([/iframe\.html/, /assets\/iframe.*\.js/, /index\.json/])('one 502 on %s costs no story', async (path) => {
  let faults = 1;
  site.intercept = (pathname, _, response) => path.test(pathname) && faults-- > 0 && response.writeHead(502).end();
  const project = makeProject();
  await run(project, 'scripted-b--*', '--workers', '1');
  expect(faults).toBeLessThan(1);
  expect(Object.values(project.outcomes())).toEqual(['skipped no-reference', 'skipped no-reference']);
});

test('a file that never finishes loading is waited for once, and costs no other file', async () => {
  site.knobs = { files: { a: { top: 'for (;;);' } } };
  site.loads = 0;
  const project = makeProject({ timeout: 3000 });
  await run(project, 'scripted-a--*', 'scripted-b--*', '--workers', '1');
  expect(Object.values(project.outcomes())).toEqual([
    ...Array(5).fill('fail import-failed'),
    ...Array(2).fill('skipped no-reference'),
  ]);
  expect(site.loads).toBeLessThanOrEqual(3);
});

test('what play opened on a long page is in the image, whatever would close it', async () => {
  const closers = {
    one: `addEventListener('resize', close)`,
    two: `matchMedia('(min-width: 600px)').addEventListener('change', close)`,
    three: `visualViewport.onresize = close`,
    four: `let calls = 0; new ResizeObserver(() => calls++ && close()).observe(document.documentElement)`,
    five: '',
  };
  const scripts = Object.entries(closers).flatMap(([name, closer]) => [
    [
      name,
      `return '<div id="menu" hidden>Menu</div><div style="height: 1600px; width: 200px; background: teal"></div>'`,
    ],
    [
      `${name}Play`,
      `const menu = document.getElementById('menu'); menu.hidden = false; const close = () => (menu.hidden = true); ${closer}`,
    ],
  ]);
  site.knobs = { files: { a: Object.fromEntries(scripts) } };
  const project = makeProject();
  await run(project, 'scripted-a--*');
  expect(project.verdict().rungs.map(({ capture }) => capture.height > 1610)).toEqual(Array(5).fill(true));
  expect(new Set(Object.values(hashes(project))).size).toBe(1);
});

/** Each leaves the boxes, the text and the colours of text and background as they are. */
const SUBTLE = {
  'a data attribute': `return '<style>[data-on] { outline: 2px solid red }</style><p ' + (state.on ? 'data-on' : '') + '>Two</p>'`,
  'a rule that was edited': `state.sheet.cssRules[0].style.textDecoration = state.on ? 'underline' : 'none'; return '<p>Two</p>'`,
  'an animation': `return '<p id="two">Two</p>'`,
  'a selection': `return '<p id="two">Two</p>'`,
};
const SUBTLE_PLAY = {
  'an animation': `if (state.on) two.animate({ filter: 'blur(1px)' }, { fill: 'forwards' })`,
  'a selection': `if (state.on) getSelection().selectAllChildren(two)`,
};

test.each(Object.keys(SUBTLE))('a new story is not taken with %s that it has only after a sibling', async (name) => {
  const top = `document.adoptedStyleSheets.push((state.sheet = new CSSStyleSheet())); state.sheet.replaceSync('p {}')`;
  const one = `state.on = true; return '<b>One</b>'`;
  site.knobs = { files: { a: { top, one, two: SUBTLE[name], twoPlay: SUBTLE_PLAY[name] } } };
  const [quick, alone] = [makeProject(), makeProject()];
  await run(quick, 'scripted-a--{one,two}', '--workers', '1');
  await run(alone, 'scripted-a--two');
  expect(alone.outcomes()).toEqual({ 'scripted-a--two': 'skipped no-reference' });
  expect(hashes(quick)).toMatchObject(hashes(alone));
});
