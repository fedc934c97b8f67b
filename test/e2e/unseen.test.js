// @module-tag long
// What a plain screenshot of a component would miss.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
afterAll(() => site.close());

const box = (css, inside = '') =>
  `<div class="box" style="width: 200px; height: 80px; background: #e2e8f0; ${css}">${inside}</div>`;
const TALL = '<div style="height: 300px"></div>';
const far = (colour) => `<div style='height: 400px'></div><div style='height: 20px; background: ${colour}'></div>`;
const iframe = (html) => `<iframe width="200" height="100" srcdoc="${html}"></iframe>`;
const spinner = (colour, rest, frames, pseudo = '') =>
  `<style>@keyframes a { ${frames} } .dot${pseudo} { content: ''; display: block; width: 20px; height: 20px; background: ${colour}; animation: a 1s infinite; ${rest} }</style>${box('overflow: hidden', '<div class="dot"></div>')}`;
const twins = (page, before = '#0f766e', after = '#dc2626') => [page(before), page(after)];

const CASES = {
  toast: twins((corner) => box(`position: fixed; ${corner}`), 'top: 16px; left: 16px', 'bottom: 16px; right: 16px'),
  margin: twins((margin) => box(`margin-left: ${margin}`), '0', 'auto'),
  'collapsing-margin': twins((margin) => box(`margin-top: ${margin}`), '8px', '40px'),
  gained: twins((overflow) => box(`overflow-y: ${overflow}`), 'auto', 'scroll'),
  thumb: twins(
    (colour) =>
      `<style>.box::-webkit-scrollbar { width: 8px } .box::-webkit-scrollbar-thumb { background: ${colour} }</style>${box('overflow: auto', TALL)}`,
  ),
  'scrollbar-color': twins((colour) => box(`overflow: auto; scrollbar-color: ${colour} #fff`, TALL)),
  faded: twins((colour) => spinner(colour, 'opacity: 0', '50% { opacity: 1 }')),
  scaled: twins((colour) => spinner(colour, 'transform: scale(0)', '40% { transform: scale(1) }', '::before')),
  slid: twins((colour) => spinner(colour, 'margin-left: -40px', 'to { margin-left: 240px }')),
  iframe: twins((colour) => iframe(far(colour))),
  'iframe-scroller': twins((colour) => iframe(`<div style='height: 60px; overflow: auto'>${far(colour)}</div>`)),
};

test('each is captured alike every time, and a change in it fails', async () => {
  const project = makeProject();
  const run = async (twin, ...args) => {
    const modes = Object.fromEntries(Object.entries(CASES).map(([name, pair]) => [name, { markup: pair[twin] }]));
    site.knobs = { parameters: { designGate: { modes } } };
    await project.cli('run', '--url', site.url, 'markup--page', ...args);
    return Object.fromEntries(project.verdict().rungs.map(({ mode, pass }) => [mode, pass]));
  };
  const all = (pass) => Object.fromEntries(Object.keys(CASES).map((name) => [name, pass]));
  await run(0);
  await project.cli('accept', '--all', '--reason', 'first');
  expect(await run(0)).toEqual(all(true));
  expect(await run(1)).toEqual(all(false));
  expect(project.rung('markup--page--toast').notes).toMatchObject([
    { text: expect.stringMatching(/moved 1048 px right and 608 px down/) },
  ]);
  await project.cli('accept', '--all', '--reason', 'second');
  expect(await run(1, '--repeat', '2')).toEqual(all(true));
});

async function runScripts(project, a, ...stories) {
  site.knobs = { files: { a } };
  await project.cli('run', '--url', site.url, '--workers', '1', ...stories.map((name) => `scripted-a--${name}`));
}

test.each([
  ['its colour', (value) => `<p style="color: ' + ${value} + '">`],
  [
    'a border by data-state',
    (value) =>
      `<style>p { border: 2px solid red } [data-state="#0f766e"] { border-color: teal }</style><p data-state="' + ${value} + '">`,
  ],
  [
    'a shadow by aria-selected',
    (value) =>
      `<style>[aria-selected=true]::after { box-shadow: 0 0 0 2px teal } p::after { content: "+" }</style><p aria-selected="' + !!${value} + '">`,
  ],
])('a story that has %s only after a sibling has set a variable of the module fails', async (_, opening) => {
  const project = makeProject();
  const files = (two) => ({
    one: `state.colour = '#0f766e'; return '<p>One</p>'`,
    two: `return '${opening(two)}Two</p>'`,
  });
  await runScripts(project, files(`'#0f766e'`), 'one', 'two', 'three');
  await project.cli('accept', '--all', '--reason', 'first');
  await runScripts(project, files('state.colour'), 'one', 'two', 'three');
  expect(project.outcomes()).toMatchObject({
    'scripted-a--one': 'pass',
    'scripted-a--two': expect.stringMatching(/^fail/),
    'scripted-a--three': 'pass',
  });
});

test.each(['absolute', 'static'])(
  'a %s tip that closes on scroll stays in the image, and a virtual list is unchecked',
  async (position) => {
    const project = makeProject();
    const files = (colour) => ({
      one: `return '<div style="height: 1600px; background: #e2e8f0"><p id="tip" hidden style="position: ${position}; background: ${colour}">Tip</p></div>'`,
      onePlay: `tip.hidden = false; addEventListener('scroll', () => document.getElementById('tip')?.remove(), { once: true })`,
      two: `return '<div style="height: 2400px; background: #e2e8f0"><pre id="rows" style="position: sticky; top: 0"></pre></div>'`,
      twoPlay: `const own = rows, draw = () => (own.textContent = [1, 2, 3].map((row) => 'Row ' + (scrollY + row)).join('\\n')); draw(); addEventListener('scroll', draw)`,
    });
    await runScripts(project, files('#0f766e'), 'one', 'two');
    expect(project.rung('scripted-a--two').unchecked).toMatchObject([{ what: 'the rows of a virtual list' }]);
    await project.cli('accept', '--all', '--reason', 'first');
    await runScripts(project, files('#dc2626'), 'one');
    expect(project.rung('scripted-a--one').notes).toMatchObject([
      { text: expect.stringContaining('#0f766e → #dc2626') },
    ]);
  },
);
