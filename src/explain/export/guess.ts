import type { Survey } from '../../compare/export/survey';
import type { CaptureFacts } from '../../model/capture';
import { changeOf, type Change } from '../../model/change';
import { toNodes, type ElementNode } from '../../model/element-tree';
import { apart, boxOf, move, scaleBox, type Box } from '../../model/geometry';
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
  backdrop: string;
  /** The index of the component's own element. */
  top: number;
}

/** Notes quote the elements of the rung's own capture. `tried` has the shapes that the survey found. */
export function contextOf(own: CaptureFacts, tried: CaptureFacts, families: string[] = []): Context {
  const nodes = toNodes(own.elements ?? []);
  const away = ({ box }: ElementNode): number => apart(box, own.frame ?? box);
  const top = nodes.reduce((best, node, at) => (away(node) <= away(nodes[best] ?? node) ? at : best), 0);
  return { nodes, top, families, shapes: tried.shapes ?? [], backdrop: tried.backdrop };
}

export const onPage = ({ scale, origin }: Survey, region: Box): Box =>
  move(scaleBox(region, 1 / scale), origin.x, origin.y);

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
