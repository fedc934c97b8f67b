import { boxOf, grow, intersect, overlaps, round, type Box, type Point } from '../../model/geometry';
import type { Layer, LayerTree } from '../../model/layer';
import { bindingsOf, pinned } from './bindings';
import { boxOfNode, childrenOf, iconOf, lineOf, PATHS } from './figures';
import type { DesignNode } from './node';
import { blends, nodePaint, radiiOf, runsOf, shown } from './paints';
import { unreadIn } from './properties';

interface Place {
  origin: Point;
  opacity: number;
  /** In radians, clockwise, with that of its ancestors. */
  rotation: number;
  /** What its ancestors' clipping lets show. */
  clip?: Box;
  /** It lies under a mask of another shape than a box's. */
  isMasked?: boolean;
}

function layoutOf(node: DesignNode): Pick<Layer, 'padding' | 'gap' | 'hugs' | 'fixed'> {
  const { layoutMode: mode = 'NONE', layoutSizingHorizontal: across, layoutSizingVertical: down } = node;
  const sized = (way: string): boolean[] | undefined =>
    across === way || down === way ? [across === way, down === way] : undefined;
  const sizing = { hugs: sized('HUG'), fixed: sized('FIXED') };
  if (mode === 'NONE') return sizing;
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
    ...sizing,
    padding: padding.some(Boolean) ? padding : undefined,
    gap: childrenOf(node).length > 1 ? gap : undefined,
  };
}

function textOf(node: DesignNode): Partial<Layer> {
  const { textAutoResize: resize = 'NONE', textAlignVertical: align = 'TOP', leadingTrim } = node.style ?? {};
  const grows = resize === 'HEIGHT' || resize === 'WIDTH_AND_HEIGHT';
  const list = node.lineTypes?.some((type) => type !== 'NONE') || undefined;
  const spacing = (list ? node.style?.listSpacing : node.style?.paragraphSpacing) ?? 0;
  // Between a list and a paragraph either spacing may apply.
  const isUniform = new Set(node.lineTypes).size <= 1;
  return {
    runs: runsOf(node),
    bound: bindingsOf(node, {}),
    hugs: [resize === 'WIDTH_AND_HEIGHT', grows],
    verticalAlign: grows ? undefined : ({ CENTER: 0.5, BOTTOM: 1 }[align] ?? 0),
    list,
    listStyle: ({ ORDERED: 'decimal', UNORDERED: 'disc' } as const)[node.lineTypes?.[0] ?? ''],
    paragraphSpacing: isUniform && node.characters?.trim().includes('\n') ? spacing : undefined,
    trimmed: leadingTrim === 'CAP_HEIGHT' || undefined,
  };
}

const cannotBeMeasured = (node: DesignNode, { rotation }: Place): boolean =>
  blends(node.blendMode) ||
  Math.abs(Math.sin(rotation * 2)) > 0.01 ||
  !!node.effects?.some(({ type, visible }) => visible !== false && type === 'LAYER_BLUR');

function isCircle({ arcData }: DesignNode, { width, height }: Box): boolean {
  const sweep = arcData ? Math.abs(arcData.endingAngle - arcData.startingAngle) : 2 * Math.PI;
  return Math.abs(width - height) <= 1 && sweep > 2 * Math.PI - 0.01;
}

const isOptional = ({ componentPropertyReferences }: DesignNode): boolean => !!componentPropertyReferences?.visible;
const turnsOf = ({ rotation }: Place): number => ((Math.round(rotation / (Math.PI / 2)) % 4) + 4) % 4;

/** A mask clips the siblings that follow it. One that is a box rounds them, as a frame that clips does. */
function reduceChildren(node: DesignNode, start: Place): Layer[] {
  let place = start;
  return childrenOf(node).flatMap((child): Layer[] => {
    const hasOwnMode = Object.keys(child.explicitVariableModes ?? {}).length > 0;
    if (!child.isMask) return reduce(child, place).map((layer) => (hasOwnMode ? pinned(layer) : layer));
    const box = boxOfNode(child, start.origin);
    const isBox = child.type === 'RECTANGLE' || (child.type === 'ELLIPSE' && isCircle(child, box));
    place = { ...start, clip: intersect(box, start.clip ?? box), isMasked: start.isMasked || !isBox };
    return isBox
      ? [{ name: child.name, kind: 'frame', box, paint: { radii: radiiOf(child, box, turnsOf(start)) } }]
      : [];
  });
}

function reduce(node: DesignNode, above: Place): Layer[] {
  const box = boxOfNode(node, above.origin);
  const opacity = round(above.opacity * (node.opacity ?? 1), 3);
  const place = { ...above, opacity, rotation: above.rotation + (node.rotation ?? 0) };
  const base = {
    name: node.name,
    box,
    opacity: opacity < 1 ? opacity : undefined,
    optional: isOptional(node) || undefined,
    unread: unreadIn(node),
  };
  if (place.clip && !overlaps(grow(box, 0.5), place.clip)) return [];
  if (node.type === 'TEXT')
    return node.characters?.trim() && shown(node.fills).length + (node.characterStyleOverrides?.length ?? 0)
      ? [{ ...base, kind: cannotBeMeasured(node, place) ? 'other' : 'text', ...textOf(node) }]
      : [];

  const line = lineOf(node, box, turnsOf(place));
  if (line) return [{ ...base, ...line }];
  const own = [...PATHS, 'LINE'].includes(node.type) ? undefined : nodePaint(node, box, turnsOf(place));
  const icon = iconOf(node, place.origin);
  if (icon && !own) return [{ ...base, ...icon }];
  const isOddShape =
    node.type === 'LINE' || (node.type === 'ELLIPSE' && !isCircle(node, box)) || (place.isMasked && own);
  if (cannotBeMeasured(node, place) || isOddShape) return [{ ...base, kind: 'other' }];

  const clip = node.clipsContent ? intersect(box, place.clip ?? box) : place.clip;
  const children = icon ? [{ ...base, ...icon }] : reduceChildren(node, { ...place, clip });
  if (!own && !children.length) return [];
  const radii = radiiOf(node, box, turnsOf(place));
  const kind = !own ? 'frame' : shown(node.fills).some(({ type }) => type === 'IMAGE') ? 'image' : 'box';
  const outside = { OUTSIDE: 1, CENTER: 0.5 }[node.strokeAlign ?? ''];
  const weight = Math.max(0, ...(own?.strokes ?? []).map((stroke) => stroke?.width ?? 0));
  return [
    {
      ...base,
      kind,
      box: place.clip && own ? intersect(box, place.clip) : box,
      paint: own ?? (node.clipsContent && radii.some(Boolean) ? { radii } : undefined),
      outset: outside && weight && shown(node.strokes).length ? weight * outside : undefined,
      ...layoutOf(node),
      bound: bindingsOf(node, { 'background-color': shown(node.fills), 'border-color': shown(node.strokes) }),
      hidesOptional: node.children?.some((child) => child.visible === false && isOptional(child)) || undefined,
      children: children.length ? children : undefined,
    },
  ];
}

/** Frames that neither paint nor space anything are left out. */
function withoutIdleFrames(layer: Layer): Layer {
  const isIdle = ({ kind, padding, paint, optional, hidesOptional, children }: Layer): boolean =>
    kind === 'frame' && !padding && !paint && !optional && !hidesOptional && children?.length === 1;
  const lift = (child: Layer): Layer[] =>
    isIdle(child) ? (child.children ?? []).flatMap(lift) : [withoutIdleFrames(child)];
  return { ...layer, children: layer.children?.flatMap(lift) };
}

function propertiesOf(root: DesignNode): LayerTree['properties'] {
  const referencesIn = ({ componentPropertyReferences: own, children = [] }: DesignNode): unknown[] => [
    own?.visible,
    own?.characters,
    ...children.flatMap(referencesIn),
  ];
  const used = new Set(referencesIn(root));
  const entries = Object.entries(root.componentPropertyDefinitions ?? {}).flatMap(([name, { defaultValue: value }]) =>
    used.has(name) && (typeof value === 'string' || typeof value === 'boolean') ? [[name, value] as const] : [],
  );
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** A node's visible layers, with the values that are compared. */
export function layersOf(node: DesignNode): LayerTree {
  const origin = node.absoluteBoundingBox ?? { x: 0, y: 0 };
  const [root = { name: node.name, kind: 'frame', box: boxOfNode(node, origin) }] = reduce(node, {
    origin,
    opacity: 1,
    rotation: 0,
  });
  const drawn = node.absoluteRenderBounds ?? origin;
  return {
    root: withoutIdleFrames(root),
    size: node.absoluteRenderBounds ? boxOf(node.absoluteRenderBounds) : undefined,
    properties: propertiesOf(node),
    origin: { x: round(drawn.x - origin.x, 2), y: round(drawn.y - origin.y, 2) },
  };
}
