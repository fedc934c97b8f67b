import { changeOf, type Change } from '../../model/change';
import type { ElementNode } from '../../model/element-tree';
import { boxOf } from '../../model/geometry';
import type { Override, Shape } from '../../model/shape';
import { subjectOf, type Found } from '../element-names';

/** A value that the design may have, and the styles that would give it to the page. */
export interface Guess {
  overrides: Override[];
  /** What is wrong if the guess is right. Regions are on the page. */
  changes: Found[];
}

export interface Context {
  nodes: ElementNode[];
  shapes: Shape[];
  families: string[];
}

/** A change in the element that paints a shape. */
export function changeOfShape(
  { nodes }: Pick<Context, 'nodes'>,
  shape: Pick<Shape, 'element' | 'pseudo'>,
  given: Pick<Change, 'kind'> & Partial<Change>,
): Found {
  const node = nodes[shape.element];
  const subject = node && subjectOf(node);
  return {
    ...changeOf({
      region: node?.box ?? boxOf({ width: 0, height: 0 }),
      ...subject,
      ...(subject && { element: subject.element + (shape.pseudo ?? '') }),
      ...given,
    }),
    owner: { element: shape.element, pseudo: shape.pseudo },
  };
}

/** The guess that each of `shapes` has `from` in the design, where it has `to` in the page. */
export function styleGuess(
  context: Context,
  shapes: Pick<Shape, 'element' | 'pseudo'>[],
  property: string,
  [from, to]: [string, string],
  styles = { [property]: from },
): Guess {
  const unique = [
    ...new Map(shapes.map(({ element, pseudo }) => [`${element}${pseudo}`, { element, pseudo }])).values(),
  ];
  return {
    overrides: unique.map((shape) => ({ ...shape, styles })),
    changes: unique.map((shape) => changeOfShape(context, shape, { kind: 'style', property, from, to })),
  };
}
