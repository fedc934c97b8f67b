import { allRoots } from './dom/tree';

/** Of one length for every value, so that a baseline tells nothing of it and holds for another account. */
const DOTS = '••••••••';

function concealIn(root: Document | ShadowRoot, values: string[]): void {
  const concealed = (text: string): string => values.reduce((clean, value) => clean.replaceAll(value, DOTS), text);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    const text = node.nodeValue ?? '';
    if (concealed(text) !== text && !node.parentElement?.matches('style, script')) node.nodeValue = concealed(text);
  }
  for (const field of root.querySelectorAll<HTMLInputElement>('input, textarea'))
    for (const key of ['value', 'placeholder'] as const)
      if (field.type !== 'file' && concealed(field[key]) !== field[key]) field[key] = concealed(field[key]);
  for (const { contentDocument } of root.querySelectorAll('iframe'))
    if (contentDocument) concealIn(contentDocument, values);
}

/** Puts dots in place of these values wherever the page shows them, also in what it renders later. */
export function conceal(secrets: string[]): void {
  const values = secrets.filter((one) => !DOTS.includes(one)).sort((a, b) => b.length - a.length);
  const concealAll = (): void => allRoots().forEach((root) => concealIn(root, values));
  const observer = new MutationObserver(concealAll);
  for (const root of allRoots()) observer.observe(root, { subtree: true, childList: true, characterData: true });
  concealAll();
}
