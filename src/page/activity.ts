import { nameOf } from './dom/describe';
import { isSelector } from './dom/selectors';
import { closest, lineage, watchShadowRoots } from './dom/tree';

let changes = 0;
let lastChanged: Node | undefined;
let ignored = '';

function record(node: Node): void {
  if (ignored && closest(node, ignored)) return;
  changes++;
  lastChanged = node;
}

const recordAll = (records: MutationRecord[]): void => records.forEach(({ target }) => record(target));
const observer = new MutationObserver(recordAll);

function watch(root: Document | ShadowRoot): void {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.addEventListener('scroll', ({ target }) => target instanceof Node && record(target), {
    capture: true,
    passive: true,
  });
}

export function watchActivity(): void {
  watch(document);
  watchShadowRoots(watch);
}

/** What happens under a mask does not keep a page from being still. */
export function ignoreActivityIn(selectors: string[]): void {
  ignored = selectors.filter(isSelector).join(',');
}

/** Goes up whenever the page changes. */
export function changeCount(): number {
  recordAll(observer.takeRecords());
  return changes;
}

export function lastChange(): string {
  const [element] = lastChanged ? lineage(lastChanged) : [];
  return element ? nameOf(element) : 'the page';
}

/** Makes a change of our own that does not count as the page's. */
export function unnoticed(change: () => void): void {
  changeCount();
  change();
  observer.takeRecords();
}
