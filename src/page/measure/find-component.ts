import { area } from '../../model/geometry';
import { colourBehind, hexOf, over } from './colours';
import { isDecorated, paints } from './paint';
import { lineBoxes, subtree, type Part, type Scene } from './scene';

export const storyRoot = (): HTMLElement => document.getElementById('storybook-root') ?? document.body;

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
