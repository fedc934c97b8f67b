import { nameOf } from '../dom/describe';
import { queryAll } from '../dom/tree';
import { onUndo } from '../dom/undo';
import type { Stabiliser } from './types';

const AT_REST =
  '<style>*{animation-delay:0s!important;animation-duration:0s!important;animation-iteration-count:1!important}</style>';
const CSS_URL = /url\("((?:[^"\\]|\\.)*)"\)/g;

/** By address. The element keeps the copy decoded. Null stands for an image that has no CSS animation. */
const stillCopies = new Map<string, HTMLImageElement | null>();
const overrides: Animation[] = [];
const drawn = new Set<string>();

/** `bytes` has one character for each byte, so the image's own encoding is kept. */
function copyAtRest(bytes: string): HTMLImageElement | null {
  const end = bytes.lastIndexOf('</svg');
  if (end < 0 || !bytes.includes('@keyframes')) return null;
  const src = `data:image/svg+xml;base64,${btoa(bytes.slice(0, end) + AT_REST + bytes.slice(end))}`;
  return Object.assign(new Image(), { src });
}

/** The engine hands over the files, as a page may not read those of another origin. */
export function noteSvgFile({ url, bytes }: { url: string; bytes: string }): void {
  stillCopies.set(url, copyAtRest(bytes));
}

function stillCopy(address: string): { url: string; image: HTMLImageElement } | undefined {
  const url = /^data:(?!image\/svg)/.test(address) ? null : URL.parse(address);
  if (!url) return undefined;
  const { hash } = url;
  url.hash = '';
  if (!stillCopies.has(url.href) && url.protocol === 'data:') {
    const comma = url.href.indexOf(',');
    const data = unescape(url.href.slice(comma + 1));
    try {
      noteSvgFile({ url: url.href, bytes: url.href.slice(0, comma).endsWith('base64') ? atob(data) : data });
    } catch {
      // The browser cannot draw it either.
    }
  }
  const image = stillCopies.get(url.href);
  return image ? { url: `url("${image.src}${hash}")`, image } : undefined;
}

function contentFor(
  { currentSrc, naturalWidth }: HTMLImageElement,
  { width, height }: CSSStyleDeclaration,
): Record<string, string> {
  const copy = stillCopy(currentSrc);
  if (!copy) return {};
  // The copy lacks the density that `srcset` gave the original.
  return copy.image.naturalWidth === naturalWidth ? { content: copy.url } : { content: copy.url, width, height };
}

/** The values that put still copies in place of the animated images of an element, or of its pseudo-element. */
function replacementsFor(element: Element, pseudoElement: string | null): Record<string, string> {
  const style = getComputedStyle(element, pseudoElement);
  if (pseudoElement && style.content === 'none') return {};
  const found = !pseudoElement && element instanceof HTMLImageElement ? contentFor(element, style) : {};
  for (const property of ['content', 'backgroundImage', 'maskImage'] as const) {
    const value = style[property];
    const still = value.replace(
      CSS_URL,
      (whole, escaped: string) => stillCopy(escaped.replace(/\\(["\\])/g, '$1'))?.url ?? whole,
    );
    if (still !== value) found[property] = still;
  }
  return found;
}

const restoreAll = (): void => overrides.splice(0).forEach((override) => override.cancel());

/** CSS animations inside an image run where no script can reach, so the image is replaced by a copy without them. */
export const svgImages: Stabiliser = {
  pending: () => ([...stillCopies.values()].some((copy) => copy && !copy.complete) ? ['an animated SVG image'] : []),
  finish() {
    // A state may have changed which image shows.
    restoreAll();
    const replacements = queryAll('*')
      .filter((element) => element.checkVisibility())
      .flatMap((element) =>
        [null, '::before', '::after'].map((pseudoElement) => ({
          element,
          pseudoElement,
          values: replacementsFor(element, pseudoElement),
        })),
      )
      .filter(({ values }) => Object.keys(values).length);
    const fresh = replacements.filter(({ values }) => Object.values(values).some((value) => !drawn.has(value)));
    for (const { element, pseudoElement, values } of replacements) {
      // A finished animation reaches pseudo-elements, and changes nothing in the document.
      overrides.push(element.animate([values, values], { pseudoElement, fill: 'forwards' }));
      for (const value of Object.values(values)) drawn.add(value);
    }
    if (overrides.length) onUndo(restoreAll);
    return fresh.map(({ element }) => `the image of ${nameOf(element)}`);
  },
};
