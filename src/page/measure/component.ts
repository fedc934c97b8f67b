import { area } from '../../model/geometry';
import { restyle } from '../dom/undo';
import { colourBehind, hexOf, over } from './colours';
import { drawnExtent, isDecorated, paints } from './paint';
import { lineBoxes, readScene, subtree, type Part, type Scene } from './scene';

const storyRoot = (): HTMLElement => document.getElementById('storybook-root') ?? document.body;

const showsAnything = (part: Part): boolean =>
  subtree(part).some((inner) => lineBoxes(inner).length > 0 || (area(inner.box) > 1 && paints(inner)));

function isWrapper(part: Part): boolean {
  const behind = colourBehind(part.element);
  return !part.texts.length && !isDecorated(part) && over(hexOf(part.style.backgroundColor), behind) === behind;
}

function descend(part: Part): Part {
  const [only, ...others] = part.children.filter(showsAnything);
  return only && !others.length && isWrapper(part) ? descend(only) : part;
}

/** The parts that a design of this story would show: one as a rule, several if the story has several roots. */
export function findComponent({ parts, body }: Scene): Part[] {
  const root = parts.find(({ element }) => element === storyRoot()) ?? body;
  if (root.texts.length) return [root];
  const inRoot = root.children.filter(showsAnything);
  const tops = inRoot.length ? inRoot : body.children.filter(showsAnything);
  const found = tops.length === 1 ? tops.map(descend) : tops;
  return found.flatMap((part) => (area(part.box) ? [part] : part.children.filter(showsAnything)));
}

/** Lays the component out at `width`. Unless `always`, only if it would otherwise fill the page. Returns the width that it got. */
export function layOutAt({
  width,
  height,
  always,
}: {
  width: number;
  height?: number;
  always: boolean;
}): number | null {
  const root = storyRoot();
  const [component] = findComponent(readScene());
  if (!component) return null;
  const widthOf = (element: Element): number => element.getBoundingClientRect().width;
  const [rootWidth, ownWidth] = [widthOf(root), widthOf(component.element)];

  const probe = root.animate(
    { width: `${rootWidth + 16}px`, boxSizing: 'border-box', maxWidth: 'none' },
    { fill: 'both' },
  );
  const fills = widthOf(component.element) >= ownWidth + 15;
  probe.cancel();
  if (!fills && !always) return null;

  const { paddingLeft, paddingRight } = getComputedStyle(root);
  const around = fills ? rootWidth - ownWidth : parseFloat(paddingLeft) + parseFloat(paddingRight);
  // An export holds the component's shadow too, if it is taller than the component.
  const extent = drawnExtent(component) ?? component.box;
  const shadow =
    !always && height !== undefined && Math.abs(extent.height - height) < Math.abs(component.box.height - height)
      ? extent.width - component.box.width
      : 0;
  restyle(root, { width: `${width - shadow + around}px`, 'box-sizing': 'border-box', 'max-width': 'none' });
  return width - shadow;
}
