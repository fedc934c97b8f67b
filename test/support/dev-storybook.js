import getPort from 'get-port';
import { vi } from 'vitest';

/** Starts `storybook dev` in a project, and resolves when it answers. */
export async function startDev(project, options) {
  const port = await getPort({ host: '127.0.0.1' });
  const url = `http://127.0.0.1:${port}`;
  const flags = ['--ci', '--no-version-updates', '--host', '127.0.0.1', '--port', String(port)];
  const server = project.exec(process.execPath, ['node_modules/.bin/storybook', 'dev', ...flags], options);
  const answers = () =>
    fetch(`${url}/iframe.html`).then(
      ({ ok }) => ok,
      () => false,
    );
  await vi.waitUntil(answers, { timeout: 120_000 });
  return { url, pid: server.pid, stop: async () => (server.kill(), await server) };
}
