import { grow, intersect, join, overlaps, round, type Box, type Point } from '../../model/geometry';
import type { Layer, LayerTree } from '../../model/layer';
import type { DesignNode } from './node';
import { blends, colourOf, nodePaint, runsOf, shown } from './paints';

const PATHS = ['VECTOR', 'BOOLEAN_OPERATION', 'STAR', 'REGULAR_POLYGON'];
const FIGURES = [...PATHS, 'RECTANGLE', 'ELLIPSE', 'LINE'];

interface Place {
  origin: Point;
  opacity: number;
  /** What its ancestors' clipping lets show. */
  clip?: Box;
}

const isShown = ({ visible, opacity, absoluteBoundingBox }: DesignNode): boolean =>
  visible !== false && opacity !== 0 && !!absoluteBoundingBox;
const childrenOf = ({ children = [], type }: DesignNode): DesignNode[] =>
  type === 'BOOLEAN_OPERATION' ? [] : children.filter(isShown);

function boxOfNode({ absoluteBoundingBox: given }: DesignNode, { x, y }: Point): Box {
  return {
    x: round((given?.x ?? 0) - x, 2),
    y: round((given?.y ?? 0) - y, 2),
    width: round(given?.width ?? 0, 2),
    height: round(given?.height ?? 0, 2),
  };
}

/** The figures of a drawing, or undefined if the node holds anything else. */
function figuresOf(node: DesignNode): DesignNode[] | undefined {
  if (FIGURES.includes(node.type)) return [node];
  const parts = childrenOf(node).map((child) =>
    FIGURES.includes(child.type) || child.type === 'GROUP' ? figuresOf(child) : undefined,
  );
  return parts.length && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function iconOf(node: DesignNode, figures: DesignNode[], origin: Point): Pick<Layer, 'colours' | 'drawn'> {
  const colours = figures
    .filter(({ isMask }) => !isMask)
    .flatMap(({ fills, strokes }) => [colourOf(fills), colourOf(strokes)])
    .filter((colour) => colour !== undefined);
  const isPlain = figures.every(({ opacity = 1 }) => opacity === 1) || figures[0] === node;
  return {
    colours: isPlain && colours.every((colour) => colour !== null) ? [...new Set(colours)] : undefined,
    drawn: figures.map((figure) => boxOfNode(figure, origin)).reduce(join),
  };
}

/** A line has no thickness but its stroke's, and is built as a thin box or a border. */
function lineOf(node: DesignNode, box: Box): Pick<Layer, 'kind' | 'box' | 'paint'> | undefined {
  const [fill, weight] = [colourOf(node.strokes), node.strokeWeight ?? 1];
  if (!fill || Math.min(box.width, box.height) > 0.05 || Math.max(box.width, box.height) < 12) return undefined;
  const before = node.type === 'LINE' ? weight : weight / 2;
  return {
    kind: 'box',
    paint: { fill },
    box:
      box.height < box.width
        ? { ...box, y: box.y - before, height: weight }
        : { ...box, x: box.x - weight / 2, width: weight },
  };
}

function layoutOf(node: DesignNode): Pick<Layer, 'padding' | 'gap' | 'hugs'> {
  const { layoutMode: mode = 'NONE', layoutSizingHorizontal: across, layoutSizingVertical: down } = node;
  const hugs = across === 'HUG' || down === 'HUG' ? [across === 'HUG', down === 'HUG'] : undefined;
  if (mode === 'NONE') return { hugs };
  const padding = [node.paddingLeft, node.paddingTop, node.paddingRight, node.paddingBottom].map((side) => side ?? 0);
  const main = node.primaryAxisAlignItems === 'SPACE_BETWEEN' ? null : (node.itemSpacing ?? 0);
  const cross = node.layoutWrap === 'WRAP' ? (node.counterAxisSpacing ?? 0) : null;
  const gap =
    mode === 'GRID'
      ? [node.gridColumnGap ?? 0, node.gridRowGap ?? 0]
      : mode === 'HORIZONTAL'
        ? [main, cross]
        : [cross, main];
  return {
    hugs,
    padding: padding.some(Boolean) ? padding : undefined,
    gap: childrenOf(node).length > 1 ? gap : undefined,
  };
}

function textOf(node: DesignNode): Partial<Layer> {
  const { textAutoResize: resize = 'NONE', textAlignVertical: align = 'TOP' } = node.style ?? {};
  const grows = resize === 'HEIGHT' || resize === 'WIDTH_AND_HEIGHT';
  return {
    runs: runsOf(node),
    hugs: [resize === 'WIDTH_AND_HEIGHT', grows],
    verticalAlign: grows ? undefined : ({ CENTER: 0.5, BOTTOM: 1 }[align] ?? 0),
    list: node.lineTypes?.some((type) => type !== 'NONE') || undefined,
  };
}

const cannotBeMeasured = (node: DesignNode): boolean =>
  blends(node.blendMode) ||
  Math.abs(Math.sin((node.rotation ?? 0) * 2)) > 0.01 ||
  childrenOf(node).some(({ isMask }) => isMask) ||
  !!node.effects?.some(({ type, visible }) => visible !== false && type === 'LAYER_BLUR');

function reduce(node: DesignNode, place: Place): Layer[] {
  const box = boxOfNode(node, place.origin);
  const opacity = round(place.opacity * (node.opacity ?? 1), 3);
  const base = { name: node.name, box, opacity: opacity < 1 ? opacity : undefined };
  if (place.clip && !overlaps(grow(box, 0.5), place.clip)) return [];
  if (node.type === 'TEXT')
    return node.characters?.trim() && shown(node.fills).length + (node.characterStyleOverrides?.length ?? 0)
      ? [{ ...base, kind: cannotBeMeasured(node) ? 'other' : 'text', ...textOf(node) }]
      : [];

  const line = node.type === 'LINE' || node.type === 'VECTOR' ? lineOf(node, box) : undefined;
  if (line) return [{ ...base, ...line }];
  const paint =
    FIGURES.includes(node.type) && !['RECTANGLE', 'ELLIPSE'].includes(node.type) ? undefined : nodePaint(node, box);
  const figures = figuresOf(node);
  const isDrawing =
    figures?.some(({ type }) => PATHS.includes(type)) &&
    !figures.every(
      (figure) => figures.length === 1 && lineOf(figure, boxOfNode(figure, place.origin)) && box.width > 48,
    );
  if (figures && isDrawing && !paint) return [{ ...base, kind: 'icon', ...iconOf(node, figures, place.origin) }];
  if (
    cannotBeMeasured(node) ||
    (node.type === 'ELLIPSE' && Math.abs(box.width - box.height) > 1) ||
    node.type === 'LINE'
  )
    return [{ ...base, kind: 'other' }];

  const clip = node.clipsContent ? intersect(box, place.clip ?? box) : place.clip;
  const children =
    figures && isDrawing
      ? [{ ...base, kind: 'icon' as const, ...iconOf(node, figures, place.origin) }]
      : childrenOf(node).flatMap((child) => reduce(child, { ...place, opacity, clip }));
  if (!paint && !children.length) return [];
  const layout = layoutOf(node);
  const outset =
    paint?.strokes && node.strokeAlign !== 'INSIDE' && node.strokeAlign
      ? (node.strokeWeight ?? 1) * (node.strokeAlign === 'CENTER' ? 0.5 : 1)
      : undefined;
  const kind = !paint ? 'frame' : shown(node.fills).some(({ type }) => type === 'IMAGE') ? 'image' : 'box';
  const visible = place.clip && kind !== 'frame' ? intersect(box, place.clip) : box;
  return [{ ...base, box: visible, kind, paint, outset, ...layout, children: children.length ? children : undefined }];
}

/** Frames that neither paint nor space anything are left out. */
function withoutIdleFrames(layer: Layer): Layer {
  const lift = (child: Layer): Layer[] =>
    child.kind === 'frame' && !child.padding && child.children?.length === 1
      ? child.children.flatMap(lift)
      : [withoutIdleFrames(child)];
  return { ...layer, children: layer.children?.flatMap(lift) };
}

/** A node's visible layers, with the values that are compared. */
export function layersOf(node: DesignNode): LayerTree {
  const origin = node.absoluteBoundingBox ?? { x: 0, y: 0 };
  const [root = { name: node.name, kind: 'frame', box: boxOfNode(node, origin) }] = reduce(node, {
    origin,
    opacity: 1,
  });
  const drawn = node.absoluteRenderBounds ?? origin;
  return {
    root: withoutIdleFrames(root),
    origin: { x: round(drawn.x - origin.x, 2), y: round(drawn.y - origin.y, 2) },
  };
}
