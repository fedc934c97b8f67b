import { inPx } from '../../model/css';
import { formatSize, type Size } from '../../model/geometry';
import type { Layer } from '../../model/layer';
import type { Shape } from '../../model/shape';
import { VALUE } from '../limits';
import type { Anchor } from './pairs';
import { colourAnswer, type Answer } from './values';

const sameSize = (a: Size, b: Size, slack: number): boolean =>
  Math.abs(a.width - b.width) <= slack && Math.abs(a.height - b.height) <= slack;

export const hasSamePaths = ({ drawn }: Layer, shape: Shape): boolean =>
  !!drawn && !!shape.drawn && sameSize(drawn, shape.drawn, VALUE.iconFrame);

/** An icon's frame may be the element's box, or only its paths may correspond. Undefined if neither has the same size. */
export function iconAnchor({ box, drawn }: Layer, shape: Shape): Anchor | undefined {
  const pathSlack = ({ width, height }: Size): number => VALUE.paths + Math.min(width, height) * VALUE.pathsShare;
  if (sameSize(box, shape.box, VALUE.iconFrame)) return { design: box, page: shape.box };
  const page = drawn && [shape.drawn, shape.box].find((other) => other && sameSize(drawn, other, pathSlack(drawn)));
  return drawn && page && { design: drawn, page };
}

function sizeRule(layer: Layer, shape: Shape): Answer {
  if (iconAnchor(layer, shape) && !isScaled(layer, shape)) return undefined;
  // Without its paths, a picture or a glyph may hold the icon with any margin.
  const hasMargin = !sameSize(layer.box, layer.drawn ?? layer.box, 1);
  if (shape.estimated || shape.unread || shape.font || !layer.drawn || (!shape.drawn && !hasMargin))
    return { unmeasured: 'its size' };
  const [from, to] = [formatSize(layer.box), formatSize(shape.box)];
  return { property: 'size', from, to, undo: { width: inPx(layer.box.width), height: inPx(layer.box.height) } };
}

/** Its frame and its paths have both grown or shrunk by one factor, which the slack of small paths could hide. */
function isScaled({ box, drawn }: Layer, shape: Shape): boolean {
  if (!drawn || !shape.drawn || sameSize(box, shape.box, VALUE.iconFrame)) return false;
  const by = shape.box.width / box.width;
  const scaled = { width: drawn.width * by, height: drawn.height * by };
  const off = (size: Size): number =>
    Math.abs(size.width - (shape.drawn?.width ?? 0)) + Math.abs(size.height - (shape.drawn?.height ?? 0));
  return off(scaled) < off(drawn) / 2 && off(drawn) > VALUE.iconFrame;
}

function colourRule(layer: Layer, shape: Shape): Answer {
  const [wanted, found] = [layer.colours, shape.colours].map((colours) =>
    colours?.length === 1 ? colours[0] : undefined,
  );
  if (!wanted || !found) return undefined;
  return colourAnswer('icon-color', [wanted, layer.opacity ?? 1], [found, shape.opacity]);
}

/** An icon's shape is the pixels' to judge. */
export const iconRules = (layer: Layer, shape: Shape): Answer[] => [colourRule(layer, shape), sizeRule(layer, shape)];
