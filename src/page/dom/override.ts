/** Applies styles without a change to the document, which the page could observe. Returns the undo. */
export function override(element: Element, styles: Record<string, string>, pseudoElement?: string): () => void {
  const frame = Object.fromEntries(
    Object.entries(styles).map(([property, value]) => [
      property.startsWith('--') ? property : property.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );
  // Not through `animate`, which a page may have replaced.
  const animation = new Animation(new KeyframeEffect(element, [frame, frame], { fill: 'both', pseudoElement }));
  animation.persist();
  animation.finish();
  return () => animation.cancel();
}

/** Reads something while overrides hold. */
export function under<Result>(undos: (() => void)[], read: () => Result): Result {
  try {
    return read();
  } finally {
    for (const undo of undos) undo();
  }
}
