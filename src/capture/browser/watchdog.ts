import type { Browser, CDPSession } from 'playwright';

const INTERVAL = 1000;
/** Counted in intervals and not in time, so that a busy or suspended process of our own blames nobody. */
const MAX_UNANSWERED = 15;

/** Ends a browser that has stopped answering, which makes all that waits for it fail. */
export async function watchBrowser(browser: Browser, session: CDPSession, isLocal: boolean): Promise<void> {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const pid = processInfo.find(({ type }) => type === 'browser')?.id;
  let unanswered = 0;
  const timer = setInterval(() => {
    if (!unanswered++)
      session.send('Browser.getVersion').then(
        () => (unanswered = 0),
        () => undefined,
      );
    if (unanswered < MAX_UNANSWERED) return;
    clearInterval(timer);
    if (isLocal && pid) process.kill(pid, 'SIGKILL');
    // This also ends a wrapper script, and leaves a remote browser.
    browser.close().catch(() => undefined);
  }, INTERVAL).unref();
  browser.on('disconnected', () => clearInterval(timer));
}
