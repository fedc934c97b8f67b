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
