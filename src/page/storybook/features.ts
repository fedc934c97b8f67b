/** Switches off the highlight addon, which watches and restyles the page for a manager that is not there. */
export function quietenStorybook(): void {
  let features: object | undefined;
  Object.defineProperty(window, 'FEATURES', {
    configurable: true,
    get: () => features,
    set: (given: object) => (features = Object.assign(given, { highlight: false })),
  });
}
