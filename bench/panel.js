import { once } from 'node:events';
import { execa } from 'execa';
import getPort from 'get-port';
import { chromium } from 'playwright';
import { median } from './measure.js';

/** Seconds from the manager's request to run one story until its reply, once the browser is warm. */
export async function timePanel(cwd, executablePath) {
  const port = await getPort();
  const server = execa('storybook', ['dev', '--ci', '--port', port], {
    cwd,
    preferLocal: true,
    localDir: import.meta.dirname,
    reject: false,
  });
  const browser = await chromium.launch({ executablePath });
  try {
    while (!/ready|started/i.test(await once(server.stdout, 'data')));
    const page = await browser.newPage();
    await page.goto(`http://localhost:${port}/?path=/story/set-0--card-0`);
    await page.frameLocator('#storybook-preview-iframe').locator('.card').waitFor({ timeout: 120_000 });
    const runOnce = (requestId) =>
      new Promise((done, failed) => {
        const [channel, started] = [window.__STORYBOOK_ADDONS_CHANNEL__, performance.now()];
        channel.once('design-gate/reply', ({ error }) =>
          error ? failed(new Error(error)) : done((performance.now() - started) / 1000),
        );
        channel.emit('design-gate/request', { requestId, request: { type: 'run', story: 'set-0--card-0' } });
      });
    const times = [];
    for (let round = 0; round < 6; round++) times.push(await page.evaluate(runOnce, String(round)));
    return median(times.slice(1));
  } finally {
    await browser.close();
    server.kill();
    await server;
  }
}
