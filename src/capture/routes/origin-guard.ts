import type { Tab } from '../browser/tab';

/** Stops the page from leaving `origin`, by a redirect too. Returns where it tried to go, if it did. */
export async function guardOrigin(tab: Tab, origin: string): Promise<() => string | undefined> {
  const { frameTree } = await tab.session.send('Page.getFrameTree');
  let escape: string | undefined;
  tab.session.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
    const leaves = frameId === frameTree.frame.id && new URL(request.url).origin !== origin;
    if (leaves) escape ??= new URL(request.url).origin;
    const answer = leaves
      ? tab.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
      : tab.session.send('Fetch.continueRequest', { requestId });
    answer.catch(() => undefined);
  });
  await tab.session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  return () => escape;
}
