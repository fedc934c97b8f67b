import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import sharp from 'sharp';
import sirv from 'sirv';
import { FIXTURE_BUILD } from './paths.js';

export async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    server,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

const square = (background) =>
  sharp({ create: { width: 40, height: 40, channels: 3, background } })
    .png()
    .toBuffer();

/** Serves the fixture Storybook. Its stories read `knobs`, and can ask for pictures that come late or never. */
export async function serveFixtures() {
  const files = sirv(FIXTURE_BUILD);
  const site = { knobs: {}, extras: {}, requested: new Set(), loads: 0 };
  let requests = 0;
  const server = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const send = (type, body) =>
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
    site.requested.add(pathname);
    if (site.intercept?.(pathname, request, response)) return;
    // Each load of the preview asks for the knobs, which are never cached.
    if (pathname === '/knobs.js') site.loads++;
    if (pathname === '/knobs.js') return send('text/javascript', `window.KNOBS = ${JSON.stringify(site.knobs)}`);
    if (pathname === '/echo.svg') return send('image/svg+xml', searchParams.get('text'));
    if (pathname === '/stall') return;
    if (pathname === '/late.png')
      return delay(100 + ((requests++ * 137) % 400)).then(async () =>
        send('image/png', await square(searchParams.get('colour'))),
      );
    if (pathname === '/cycle.gif')
      return send(
        'image/gif',
        await sharp(await Promise.all(['red', 'green', 'blue'].map(square)), { join: { animated: true } })
          .gif({ delay: [20, 20, 20] })
          .toBuffer(),
      );
    if (site.extras[pathname]) return send(...site.extras[pathname]);
    files(request, response);
  });
  return Object.assign(site, server);
}
