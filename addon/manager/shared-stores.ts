/** How long a store waits for the server. Until then it also ignores what the server writes. */
export const STORE_PATIENCE = 1000;

/**
 * Storybook's shared stores throw until its server has answered them, and for good if that took over a second.
 * Says whether `write` worked.
 */
export function tryStore(write: () => void): boolean {
  try {
    write();
    return true;
  } catch {
    return false;
  }
}
