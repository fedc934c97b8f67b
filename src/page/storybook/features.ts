import type { Channel } from './preview';

/** Switches off what Storybook does for a manager and a reader that are not there. */
export function quietenStorybook(): void {
  // The highlight addon watches and restyles the page.
  let features: object | undefined;
  Object.defineProperty(window, 'FEATURES', {
    configurable: true,
    get: () => features,
    set: (given: object) => (features = Object.assign(given, { highlight: false })),
  });
  // The screen for no story fetches fonts, at every load.
  document.addEventListener('readystatechange', () =>
    document.querySelector<HTMLElement>('.sb-nopreview')?.style.setProperty('display', 'none'),
  );
}

/** What the preview tells a manager of each render. */
const PROGRESS =
  /^(currentStoryWasSet|globalsUpdated|story(RenderPhaseChanged|Prepared|Changed|Rendered|Finished|Missing)|storybook\/instrumenter\/(call|sync))$/;

/** Keeps those events in the page. Each would be serialised, and a dev server would be sent it too. */
export function keepProgressLocal({ transports = [] }: Channel): void {
  for (const transport of transports) {
    const send = transport.send.bind(transport);
    transport.send = (event, options) => (PROGRESS.test(event.type) ? undefined : send(event, options));
  }
}
