import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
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

function contentOf(element: Element): unknown[] {
  const { x, y, width, height } = element.getBoundingClientRect();
  const { color, backgroundColor, opacity, visibility } = getComputedStyle(element);
  return [
    element.localName,
    [x, y, width, height, color, backgroundColor, opacity, visibility],
    [...element.attributes]
      .filter(({ name }) => !GENERATED.test(name))
      .map(({ name, value }) => name + value.replace(/url\(["']?#[^)]*\)/g, '')),
    [...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join(''),
    element instanceof HTMLCanvasElement && drawingOf(element),
    element instanceof HTMLInputElement && [element.value, element.checked],
  ];
}

/** A hash of what the page holds. It is far quicker than a screenshot, and enough to tell two renders of one story apart. */
export const hashContents = (): string =>
  bytesToHex(
    sha256(
      JSON.stringify(
        queryAll('*')
          .filter((element) => element.checkVisibility())
          .map(contentOf),
      ),
    ),
  );
