// @module-tag long
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => {
  site = await serveFixtures();
  site.extras['/idle.js'] = ['text/javascript', ''];
  site.extras['/counter.js'] = [
    'text/javascript',
    'let count = 0; onconnect = ({ ports }) => ports[0].postMessage(count++)',
  ];
  site.extras['/frame.html'] = [
    'text/html',
    `<script>parent.postMessage(localStorage.length + sessionStorage.length, '*'); if (location.hash) localStorage.left = sessionStorage.left = 1</script>`,
  ];
});
afterAll(() => site.close());

const inFrame = (hash) => `await new Promise((done) => {
  const frame = Object.assign(document.createElement('iframe'), { hidden: true, src: '//localhost:' + location.port + '/frame.html${hash}' });
  addEventListener('message', ({ data, source }) => source === frame.contentWindow && done(data));
  document.querySelector('#storybook-root').append(frame);
})`;
const askSharedWorker = `await new Promise((done) => ((window.worker = new SharedWorker('/counter.js')).port.onmessage = ({ data }) => done(data)))`;

/** How a story leaves each thing behind, and how another would see it. */
const TRACES = {
  'local storage': ['localStorage.left = 1', 'localStorage.left'],
  'session storage': ['sessionStorage.left = 1', 'sessionStorage.left'],
  cookie: [`document.cookie = 'left=1'`, 'document.cookie'],
  database: [
    `await new Promise((done) => (indexedDB.open('left').onsuccess = done))`,
    '(await indexedDB.databases()).length',
  ],
  cache: [`await caches.open('left')`, 'await caches.keys()'],
  file: [
    `await (await navigator.storage.getDirectory()).getFileHandle('left', { create: true })`,
    'await Array.fromAsync((await navigator.storage.getDirectory()).keys())',
  ],
  bucket: [`await navigator.storageBuckets.open('left')`, 'await navigator.storageBuckets.keys()'],
  'service worker': [
    `await navigator.serviceWorker.register('/idle.js')`,
    '(await navigator.serviceWorker.getRegistrations()).length',
  ],
  'shared worker': [askSharedWorker, askSharedWorker],
  lock: [
    `void navigator.locks.request('left', () => new Promise(() => {}))`,
    '(await navigator.locks.query()).held.length',
  ],
  name: [`window.name = 'left'`, 'window.name'],
  history: [
    `history.pushState('left', '', '#one'), history.pushState('left', '', '#two'), (history.scrollRestoration = 'manual')`,
    '[history.length, history.state, history.scrollRestoration, navigation.canGoBack, document.referrer]',
  ],
  permission: [
    'await Notification.requestPermission(), await new Promise((done) => navigator.geolocation.getCurrentPosition(done, done))',
    `[Notification.permission, (await navigator.permissions.query({ name: 'geolocation' })).state]`,
  ],
};

// Apart, as a frame of another origin costs the whole browser context, which would hide the rest.
test.each([
  ['its own origin', Object.entries(TRACES)],
  ['another origin', [['storage', [inFrame('#leave'), inFrame('')]]]],
])('nothing that one story file leaves with %s is there for the next', async (_, traces) => {
  const lines = traces.map(([name, [, read]]) => `${JSON.stringify(`${name}: `)} + JSON.stringify(${read})`);
  site.knobs = {
    files: {
      a: { onePlay: `return (async () => { ${traces.map(([, [leave]]) => leave).join(';')} })()` },
      b: {
        one: `return '<ul id="seen"></ul>'`,
        onePlay: `return (async () => { for (const line of [${lines}]) seen.appendChild(document.createElement('li')).append(line) })()`,
      },
    },
  };
  const seenAfter = async (...others) => {
    const project = makeProject();
    await project.cli('run', '--url', site.url, '--workers', '1', ...others, 'scripted-b--one');
    expect(new Set(Object.values(project.outcomes()))).toEqual(new Set(['skipped no-reference']));
    const { elements } = project.json('.design-gate/rungs/scripted-b--one/capture.json').facts;
    return elements.flatMap(({ text }) => text ?? []);
  };
  const alone = await seenAfter();
  expect(alone).toHaveLength(traces.length);
  expect(await seenAfter('scripted-a--one')).toEqual(alone);
});
