export function isSelector(selector: string): boolean {
  try {
    return !document.createDocumentFragment().querySelector(selector);
  } catch {
    return false;
  }
}
