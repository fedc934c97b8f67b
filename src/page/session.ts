type Entries = [key: string, value: string][];

export const readSession = (): Entries => Object.entries<string>(sessionStorage);

/** Only in a tab's first document, as the app may change it from then on. */
export function restoreSession(entries: Entries): void {
  if (location.protocol.startsWith('http') && !sessionStorage.length)
    for (const [key, value] of entries) sessionStorage.setItem(key, value);
}

/** Clears what outlives a navigation and is not in the browser's storage. */
export function forgetSession(): void {
  sessionStorage.clear();
  window.name = '';
}

export const addHistoryEntry = (): void => History.prototype.pushState.call(history, history.state, '');
