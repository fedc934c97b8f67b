import type { Framing } from '../../model/capture';
import { override, under } from '../dom/override';
import { lineage } from '../dom/tree';
import { restyle } from '../dom/undo';
import { possibleComponents, storyRoot } from './find-component';
import { contentBox, readScene, type Part } from './scene';

const widthOf = (element: Element): number => element.getBoundingClientRect().width;
const sized = (width: number): Record<string, string> => ({
  width: `${width}px`,
  'box-sizing': 'border-box',
  'max-width': 'none',
});

/** A grid or a flex box that centres a block shrinks it to its content. */
const AS_BLOCK = { display: 'block', 'justify-items': 'normal' };

function follows(component: Element, holder: Element, styles = {}): boolean {
  return under([override(holder, styles)], () => {
    const before = widthOf(component);
    return under(
      [override(holder, { ...sized(widthOf(holder) + 16), flex: 'none' })],
      () => widthOf(component) >= before + 15,
    );
  });
}

/** A wrapper that only hugs the component must not stretch it, or a wrong width would be hidden. */
function hugs(component: Element, holder: Element): boolean {
  const before = widthOf(holder);
  return under([override(component, { 'margin-right': '16px' })], () => widthOf(holder) > before + 1);
}

/** What gives a block component its width, with the styles that make it do so. */
export interface Holder {
  element: Element;
  styles?: Record<string, string>;
}

/** The story's root, or else a decorator of a fixed width. */
export function holderOf({ element, parent }: Part): Holder | undefined {
  const root = storyRoot();
  if (follows(element, root)) return { element: root };
  if (/grid|flex/.test(getComputedStyle(root).display) && follows(element, root, AS_BLOCK))
    return { element: root, styles: AS_BLOCK };
  let wrapper = parent;
  while (wrapper?.style.display === 'contents') wrapper = wrapper.parent;
  return wrapper?.parent && follows(element, wrapper.element) && !hugs(element, wrapper.element)
    ? { element: wrapper.element }
    : undefined;
}

/** The styles for the holder that make the component `width` wide. */
export const holderStyles = (
  component: Element,
  { element, styles = {} }: Holder,
  width: number,
): Record<string, string> => ({
  ...styles,
  ...sized(width + under([override(element, styles)], () => widthOf(element) - widthOf(component))),
  ...(element !== storyRoot() && { flex: 'none', 'min-width': '0' }),
});

/** A size container takes no width from its content, so it has none in a root that shrinks to fit. */
export function openContainers(): void {
  const isCollapsed = (part: Part): boolean => /size/.test(part.style.containerType) && contentBox(part).width < 1;
  if (readScene().parts.some(isCollapsed)) restyle(storyRoot(), sized(document.documentElement.clientWidth));
}

export interface Layout extends Pick<Framing, 'component' | 'width' | 'room' | 'canvas'> {
  /** Use `width` even for a component that would not fill it. */
  always?: boolean;
}

/** Arranges the page around the component, as its export shows it. */
export function layOut({ component = 0, width, room, canvas, always }: Layout): void {
  if (width) openContainers();
  const [part] = possibleComponents(readScene())[component] ?? [];
  if (!part) return;
  const holder = width && holderOf(part);
  if (holder) restyle(holder.element, holderStyles(part.element, holder, width));
  else if (width && always) {
    const { paddingLeft, paddingRight } = getComputedStyle(storyRoot());
    restyle(storyRoot(), sized(width + parseFloat(paddingLeft) + parseFloat(paddingRight)));
  }
  const page = document.documentElement;
  if (room) restyle(page, { width: `${widthOf(page)}px`, 'box-sizing': 'content-box', padding: `${room}px` });
  if (canvas)
    for (const wrapper of [...lineage(part.element)].slice(1))
      restyle(wrapper, { transition: 'none', background: canvas });
}
