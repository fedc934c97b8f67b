/** Class names that a build generates say nothing to a reader and change between builds. */
const GENERATED = /^(css|sc|jsx|svelte|emotion)-|^[a-z]{1,2}[A-Z]\w*[A-Z]\w*$|[^\w-]/;

/** A short selector-like name, such as `button.save`. */
export function nameOf(element: Element): string {
  const tag = element.localName;
  const testId = element.getAttribute('data-testid');
  const className = [...element.classList].find((name) => !GENERATED.test(name));
  if (className) return `${tag}.${className.replace(/^_(.+?)_[\da-z]{5}_\d+$/, '$1')}`;
  if (testId) return `${tag}[data-testid=${testId}]`;
  return /^[a-z][a-z_-]+$/i.test(element.id) ? `${tag}#${element.id}` : tag;
}

export const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function describe(element: Element): string {
  const text = tidy(element.textContent ?? '');
  return text && text.length <= 32 ? `${nameOf(element)} "${text}"` : nameOf(element);
}
