import type { Stabiliser } from './types';

let sheet: CSSStyleSheet | undefined;

function adopt(): void {
  if (window !== window.top) return;
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(':root { scrollbar-width: none !important }');
  if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
}

/** A long page is captured whole, so the window's own scrollbar is no part of it, and must take no room. */
export const pageScrollbar: Stabiliser = { install: adopt, apply: adopt };
