import { useLayoutEffect } from 'react';

const TYPING = 'textarea, select, [contenteditable], input:not([type=checkbox], [type=range])';

/** Single keys, wherever the focus is, except while the user types. */
export function useKeys(actions: Partial<Record<string, () => void>>): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const { key, ctrlKey, metaKey, altKey, target } = event;
      const action = actions[key];
      if (!action || ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(TYPING))) return;
      event.preventDefault();
      action();
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  });
}
