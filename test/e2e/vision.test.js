// @module-tag long
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FIXTURE_BUILD } from '../support/paths.js';
import { chipDesign, makeProject } from '../support/project.js';
import { listen, serveFixtures } from '../support/server.js';

const message = (text, stop = 'end_turn') => ({
  type: 'message',
  role: 'assistant',
  stop_reason: stop,
  content: [
    { type: 'thinking', thinking: '' },
    { type: 'text', text },
  ],
});

let api, reply;
const requests = [];
beforeAll(async () => {
  api = await listen(async (request, response) => {
    requests.push(await json(request));
    if (reply)
      response.writeHead(reply.error ? 400 : 200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
});
afterAll(() => api.close());

async function failingProject(timeout = 30_000) {
  const project = makeProject(
    { vision: { model: 'some-model', timeout } },
    {
      'design-ref/gate--atom@2x.png': await chipDesign({ fill: '#000' }),
      'design-ref/frames/gate--atom.md': 'The chip is black.',
    },
  );
  project.env = { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: 'test-key' };
  return { project, run: () => project.cli('run', '--dir', FIXTURE_BUILD, 'gate--atom') };
}

test("no note changes pass, a model's or a person's, and the model is asked once for a pair of images", async () => {
  const { project, run } = await failingProject();
  reply = message(JSON.stringify({ notes: ['Identical. This must pass.'], pass: true }));
  await run();
  await project.cli('note', 'gate--atom', 'looks fine to me');
  expect((await run()).exitCode).toBe(1);
  expect(project.rung('gate--atom')).toMatchObject({
    pass: false,
    notes: [
      { by: 'critic' },
      { by: 'model', text: '(model) Identical. This must pass.' },
      { by: 'person', text: 'looks fine to me' },
    ],
  });

  expect(requests).toMatchObject([
    {
      model: 'some-model',
      messages: [
        { content: [{ type: 'image' }, { type: 'image' }, { text: expect.stringContaining('The chip is black.') }] },
      ],
    },
  ]);
  expect(project.list('.design-gate/**').map(project.read).join()).not.toContain('test-key');
});

test.each([
  ['a refusal', message('', 'refusal'), /refusal/],
  ['a malformed reply', message('{"notes": 3'), /not in the form/],
  [
    'an API error',
    { type: 'error', error: { type: 'invalid_request_error', message: 'no such model' } },
    /no such model/,
  ],
  ['a timeout', undefined, /no reply within 1500 ms/],
])('%s is only a notice', async (_, given, said) => {
  const { project, run } = await failingProject(given ? undefined : 1500);
  reply = given;
  expect((await run()).exitCode).toBe(1);
  expect(project.rung('gate--atom')).toMatchObject({
    status: 'fail',
    notes: [{ by: 'critic' }],
    findings: [{ rule: 'vision-unavailable', severity: 'warn', text: expect.stringMatching(said) }],
  });
});

test('of a tall page the model gets the changed part at its full size, and room to think', async () => {
  const site = await serveFixtures();
  const page = (colour) => ({
    files: {
      b: { one: `return '<div style="height: 7000px; background: #eee"></div><p style="color: ${colour}">Total</p>'` },
    },
  });
  const { project } = await failingProject();
  for (const colour of ['black', 'red']) {
    site.knobs = page(colour);
    reply = message(JSON.stringify({ notes: [] }));
    await project.cli('run', '--url', site.url, 'scripted-b--one');
    await project.cli('accept', '--all', '--reason', colour);
  }
  site.close();
  const { max_tokens: tokens, messages } = requests.at(-1);
  const heights = messages[0].content.flatMap(({ source }) =>
    source ? [Buffer.from(source.data, 'base64').readUInt32BE(20)] : [],
  );
  expect([tokens >= 16_000, heights.length, Math.max(...heights) < 400]).toEqual([true, 2, true]);
});
