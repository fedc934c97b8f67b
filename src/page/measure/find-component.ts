import { area, holds, intersect, union, type Box } from '../../model/geometry';
import { paintOf } from './box-paint';
import { colourBehind, hexOf, over } from './colours';
import { drawnExtent, isDecorated, paints } from './paint';
import { placePseudo, pseudosOf, type Pseudo } from './pseudos';
import { innerClip, lineBoxes, subtree, TOP_LAYER, type Part, type Scene } from './scene';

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

const OVERLAY = `${TOP_LAYER}, [role=dialog], [role=alertdialog], [role=menu], [role=tooltip]`;
/** CSS pixels by which a painted wrapper must exceed its content, to be a canvas and not a part of the component. */
const CANVAS_MARGIN = 24;

const isScrim = (part: Part, { viewport, body }: Scene): boolean =>
  !part.texts.length &&
  !part.children.some(showsAnything) &&
  [viewport, part.parent?.box ?? body.box].some(
    (under) => area(under) > 0 && area(intersect(part.box, under)) >= area(under) * 0.95,
  );

/** What lies on a canvas or over a scrim, and what lies on that in turn. */
function contentsOf(parts: Part[], scene: Scene): Part[] {
  const [first] = parts;
  if (!first || (parts.length === 1 && first.texts.length)) return [];
  const inner = (parts.length === 1 ? first.children : parts).filter(
    (part) => showsAnything(part) && !isScrim(part, scene),
  );
  const [only] = inner.length === 1 && !(first.element instanceof SVGElement) ? inner.map(descend) : [];
  const outer = union(parts.map(({ box }) => box));
  if (!only || !outer || Math.max(outer.width - only.box.width, outer.height - only.box.height) < CANVAS_MARGIN)
    return [];
  return [only, ...contentsOf([only], scene)];
}

/** All that an export of this story could show, the likeliest first. */
export function possibleComponents(scene: Scene): Part[][] {
  const component = findComponent(scene);
  const wrappers: Part[] = [];
  for (
    let at = component.length === 1 ? component[0]?.parent : undefined;
    at?.parent && at.element !== storyRoot();
    at = at.parent
  )
    wrappers.push(at);
  const overlays = scene.parts.filter((part) => part.visible && part.element.matches(OVERLAY)).map(descend);
  const portals = scene.body.children
    .filter((part) => part.element !== storyRoot() && showsAnything(part) && !isScrim(part, scene))
    .map(descend);
  const others = [
    ...wrappers,
    ...contentsOf(component, scene),
    ...[...overlays, ...portals].flatMap((part) => [part, ...contentsOf([part], scene)]),
  ];
  return [
    component,
    ...[...new Set(others)]
      .filter((part) => area(part.box) && (component.length > 1 || part !== component[0]))
      .map((part) => [part]),
  ];
}

/** CSS pixels by which a line may reach beyond a box with no ink there: a side bearing and the last letter spacing. */
const OVERFLOW = 1.5;

/** The box of some parts, and the box around all that they draw. */
export function boundsOf(parts: Part[]): { box: Box; extent: Box } | undefined {
  const box = union(parts.map((part) => part.box));
  const drawn = parts
    .flatMap(subtree)
    .filter(({ element }) => !(element instanceof SVGElement && element.ownerSVGElement))
    .flatMap((part) => [
      drawnExtent(part),
      ...(part.visible ? pseudosOf(part) : []).map((pseudo) => pseudoExtent(part, pseudo)),
    ]);
  if (!box) return undefined;
  // A line's box is taller than its letters, so only its ends count.
  const lines = parts
    .flatMap(subtree)
    .flatMap(lineBoxes)
    .map((line) => ({ ...box, x: line.x, width: line.width }));
  return { box, extent: union([box, ...drawn, ...lines.filter((line) => !holds(box, line, OVERFLOW))]) ?? box };
}

function pseudoExtent(host: Part, pseudo: Pseudo): Box | undefined {
  const { box, estimated } = placePseudo(host, pseudo);
  if (estimated || !paintOf(pseudo.style, box) || !Number(pseudo.style.opacity)) return undefined;
  return drawnExtent({ ...host, style: pseudo.style, box, clip: innerClip(host) });
}
