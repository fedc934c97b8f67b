import { queryAll } from './dom/tree';

/** Frameworks number these by what was rendered before, and none of them paints. */
const GENERATED = /^(id|for|name|aria-|data-|href$|xlink:href$|form$|list$|popovertarget$)/;

function drawingOf(canvas: HTMLCanvasElement): string {
  try {
    return canvas.toDataURL();
  } catch {
    // It shows a picture from another origin.
    return '';
  }
}

/** The order of attributes and classes, and an emptied `class` or `style`, only tell of what was rendered before. */
const attributesOf = (element: Element): string[] =>
  [...element.attributes]
    .filter(({ name, value }) => !GENERATED.test(name) && (value || !/^(class|style)$/.test(name)))
    .map(({ name, value }) => name + (name === 'class' ? [...element.classList].sort().join() : value))
    .map((text) => text.replace(/url\(["']?#[^)]*\)/g, ''))
    .sort();

function contentOf(element: Element): unknown[] {
  const { x, y, width, height } = element.getBoundingClientRect();
  const { color, backgroundColor, opacity, visibility } = getComputedStyle(element);
  return [
    element.localName,
    [x, y, width, height, color, backgroundColor, opacity, visibility],
    attributesOf(element),
    [...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join(''),
    element instanceof HTMLCanvasElement && drawingOf(element),
    element instanceof HTMLInputElement && [element.value, element.checked],
  ];
}

/** What the page holds. It is far quicker than a screenshot, and enough to tell two renders of one story apart. */
export const readContents = (): string =>
  JSON.stringify(
    queryAll('*')
      .filter((element) => element.checkVisibility())
      .map(contentOf),
  );
