// Playwright's server takes the browser's flags only with --unsafe, which also lets a client name any program to start.
// So that server stays on loopback under a secret path, behind one that passes on nothing but harmless flags.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { execa } from 'execa';
import getPort from 'get-port';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { playwrightProgram } from './browser';

const OPTIONS_HEADER = 'x-playwright-launch-options';
/** These change how a page is drawn, and none names a program or a file. */
const HARMLESS_FLAG =
  /^--(disable-[\w-]+|enable-(precise-memory-info|begin-frame-control)|font-render-hinting=\w+|force-device-scale-factor=[\d.]+|blink-settings=[\w=,]+|js-flags=--no-script-streaming)$/;
const launchOptions = z.object({
  args: z.array(z.string().regex(HARMLESS_FLAG)),
  ignoreDefaultArgs: z.array(z.literal('--hide-scrollbars')).optional(),
});

/** The headers to pass on, or undefined if the request is not design-gate's. A web page's has an origin. */
export function vetted(
  { headers }: Pick<IncomingMessage, 'headers'>,
  executablePath: string | undefined,
): [string, string][] | undefined {
  let options: z.infer<typeof launchOptions>;
  try {
    options = launchOptions.parse(JSON.parse(String(headers[OPTIONS_HEADER])));
  } catch {
    return undefined;
  }
  if (headers.origin) return undefined;
  const passed = Object.entries(headers).filter(([name]) =>
    /^(connection|upgrade|user-agent|sec-websocket-.*|x-playwright-proxy)$/.test(name),
  );
  return [
    ...passed.map(([name, value]): [string, string] => [name, String(value)]),
    ['x-playwright-browser', 'chromium'],
    [OPTIONS_HEADER, JSON.stringify({ ...options, executablePath })],
  ];
}

/** Serves this machine's browser to `run --connect`, until this process ends. Returns the address. */
export async function serveBrowser(host: string, port: number, executablePath: string | undefined): Promise<string> {
  const inner = { host: '127.0.0.1', port: await getPort({ host: '127.0.0.1' }) };
  const path = `/${randomUUID()}`;
  const playwright = execa(
    process.execPath,
    [playwrightProgram(), 'run-server', '--host', inner.host, '--port', String(inner.port), '--path', path, '--unsafe'],
    { reject: false, stdin: 'ignore' },
  );
  const ended = playwright.then(({ stderr }) => {
    throw new GateError('capture-unavailable', `Playwright's server has ended. Mend what it reports:\n${stderr}`);
  });
  await Promise.race([once(playwright.stdout, 'data'), ended]);

  const server = createServer((_, response) => response.writeHead(404).end());
  server.on('upgrade', (request: IncomingMessage, client: Duplex, head: Buffer) => {
    const headers = vetted(request, executablePath);
    client.on('error', () => client.destroy());
    if (!headers)
      return void client.end('HTTP/1.1 403 Forbidden\r\n\r\nUse the same release of design-gate at both ends.');
    const upstream = connect(inner).on('error', () => client.destroy());
    client.on('close', () => upstream.destroy());
    const lines = [
      `GET ${path} HTTP/1.1`,
      `host: ${inner.host}:${inner.port}`,
      ...headers.map((pair) => pair.join(': ')),
    ];
    upstream.write(Buffer.concat([Buffer.from(`${lines.join('\r\n')}\r\n\r\n`), head]));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    playwright.kill();
    throw error;
  });
  // Without Playwright's server there is nothing to serve, so its end is this program's uncaught error.
  void ended.finally(() => server.close());
  return `ws://${host}:${port}/`;
}
