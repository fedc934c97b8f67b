import { describeShadows, describeStroke, inPx } from '../../model/css';
import { formatSize, round, type Size } from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Layer } from '../../model/layer';
import type { Shadow, Shape, Stroke } from '../../model/shape';
import { colourChange, sameColour, valueChange, type Anchor, type LayerChange, type LayerNode } from './pairs';
import { isVisible, ruleAlong, showsFill, sideOf, visibleStroke, type Rule, type Surface } from './surfaces';

const SIDE_NAMES = ['top', 'right', 'bottom', 'left'];

type Difference = [property: string, from: string, to: string];

export interface BoxPair {
  wanted: Surface<LayerNode>;
  found: Surface<Shape>;
}

/** The strokes and thin boxes of each side, in which a stroke that its own box lacks may be found. */
export interface Rules {
  design: Rule[];
  page: Rule[];
}

export function strokeDifference(wanted: Stroke | undefined, found: Stroke | undefined): Difference | undefined {
  if (!wanted || !found) return wanted || found ? ['', describeStroke(wanted), describeStroke(found)] : undefined;
  // A browser floors a border's width to whole pixels, and draws at least one.
  const sameWidth = Math.abs(wanted.width - found.width) < 0.1 || found.width === Math.max(1, Math.floor(wanted.width));
  if (sameColour(wanted.colour, found.colour))
    return sameWidth ? undefined : ['-width', inPx(wanted.width), inPx(found.width)];
  return sameWidth ? ['-color', wanted.colour, found.colour] : ['', describeStroke(wanted), describeStroke(found)];
}

function strokeDifferences({ wanted, found }: BoxPair, rules: Rules): Difference[] {
  const sides = [0, 1, 2, 3].map((side) => {
    const [design, built] = [visibleStroke(wanted, side), visibleStroke(found, side)];
    // Where only the fill is wrong, the same stroke shows on one side alone.
    if (
      !strokeDifference(wanted.paint.strokes?.[side] ?? undefined, found.paint.strokes?.[side] ?? undefined) ||
      (!design && !built)
    )
      return undefined;
    return strokeDifference(
      design ?? ruleAlong(rules.design, sideOf(wanted.box, side, 1))?.stroke,
      built ?? ruleAlong(rules.page, sideOf(found.box, side, 1))?.stroke,
    );
  });
  const alike = groupBy(sides.entries(), ([, difference]) => (difference ? [difference.join()] : []));
  return [...alike.values()].flatMap(([[side, difference], ...others]): Difference[] =>
    difference
      ? [[`border${others.length ? '' : `-${SIDE_NAMES[side]}`}${difference[0]}`, difference[1], difference[2]]]
      : [],
  );
}

function radiusDifference({ wanted, found }: BoxPair): Difference | undefined {
  const [design = [0, 0, 0, 0], built = [0, 0, 0, 0]] = [wanted.paint.radii, found.paint.radii];
  const half = ({ width, height }: Size): number => Math.min(width, height) / 2;
  const slack = 0.26 + Math.max(...wanted.owners.map(({ layer }) => layer.outset ?? 0));
  // A pill is a pill at any radius that is large enough.
  const isSame = (radius: number, corner: number): boolean => {
    const other = built[corner] ?? 0;
    return Math.abs(radius - other) <= slack || (radius >= half(wanted.box) - 0.5 && other >= half(found.box) - 0.5);
  };
  const spell = (radii: number[]): string => (new Set(radii).size > 1 ? radii : radii.slice(0, 1)).map(inPx).join(' ');
  return design.every(isSame) || !isVisible(wanted) || !isVisible(found)
    ? undefined
    : ['border-radius', spell(design), spell(built)];
}

function shadowDifference({ wanted, found }: BoxPair): Difference | undefined {
  const [design = [], built = []] = [wanted.paint.shadows, found.paint.shadows];
  const isSame = (a: Shadow, b: Shadow): boolean =>
    a.inset === b.inset &&
    sameColour(a.colour, b.colour) &&
    (['x', 'y', 'blur', 'spread'] as const).every((key) => Math.abs(a[key] - b[key]) <= 0.26);
  const allIn = (some: Shadow[], others: Shadow[]): boolean =>
    some.every((one) => others.some((other) => isSame(one, other)));
  return allIn(design, built) && allIn(built, design)
    ? undefined
    : ['box-shadow', describeShadows(design), describeShadows(built)];
}

function fillDifference({ wanted, found }: BoxPair): Difference | undefined {
  if (
    wanted.paint.image ||
    found.paint.image ||
    (wanted.colour && found.colour && sameColour(wanted.colour, found.colour))
  )
    return undefined;
  const [design, built] = [wanted.paint.fill, found.paint.fill];
  if (design && built) return colourChange('background-color', [design, wanted.opacity], [built, found.opacity]);
  // A fill that cannot be seen need not be built.
  return showsFill(wanted) || showsFill(found)
    ? ['background-color', design ?? 'transparent', built ?? 'transparent']
    : undefined;
}

/** Compares what two boxes paint. Their sizes and places are the spacing rule's. */
export function compareBox(pair: BoxPair, rules: Rules): LayerChange[] {
  const { wanted, found } = pair;
  const ownerOf = (property: string): Shape =>
    found.owners.findLast(({ paint }) =>
      property.startsWith('border-r')
        ? paint?.radii?.some(Boolean)
        : property.startsWith('border')
          ? paint?.strokes
          : property === 'box-shadow'
            ? paint?.shadows
            : paint?.fill,
    ) ?? found.owners[0];
  const fades: Difference | undefined =
    wanted.paint.image && Math.abs(wanted.opacity - found.opacity) > 0.011
      ? ['opacity', String(wanted.opacity), String(round(found.opacity, 3))]
      : undefined;
  return [
    fillDifference(pair),
    fades,
    ...strokeDifferences(pair, rules),
    radiusDifference(pair),
    shadowDifference(pair),
  ]
    .filter((difference) => difference !== undefined)
    .map((difference) => valueChange(wanted.owners[0].layer, ownerOf(difference[0]), ...difference));
}

const sameSize = (a: Size, b: Size, slack: number): boolean =>
  Math.abs(a.width - b.width) <= slack && Math.abs(a.height - b.height) <= slack;

/** An icon's frame may be the element's box, or only its paths may correspond. Undefined if neither has the same size. */
export function iconAnchor({ box, drawn }: Layer, shape: Shape): Anchor | undefined {
  const options = [
    [box, shape.box],
    [drawn, shape.drawn],
    [drawn, shape.box],
  ] as const;
  const [design, page] =
    options.find(([a, b], at) => a && b && sameSize(a, b, at ? 1.1 + Math.min(a.width, a.height) * 0.04 : 0.6)) ?? [];
  return design && page && { design, page };
}

/** An icon's shape is the region rule's. */
export function compareIcon(layer: Layer, shape: Shape): LayerChange[] {
  const [wanted, found] = [layer.colours, shape.colours].map((colours) =>
    colours?.length === 1 ? colours[0] : undefined,
  );
  const colour =
    wanted && found ? colourChange('icon-color', [wanted, layer.opacity ?? 1], [found, shape.opacity]) : undefined;
  // Without its paths, a picture may hold the icon with any margin.
  const isResized =
    !iconAnchor(layer, shape) &&
    !shape.estimated &&
    (!!shape.drawn || !sameSize(layer.box, layer.drawn ?? layer.box, 1));
  return [
    ...(colour ? [valueChange(layer, shape, ...colour)] : []),
    ...(isResized
      ? [
          {
            kind: 'size' as const,
            layer,
            shape,
            from: formatSize(layer.box),
            to: formatSize(shape.box),
            region: shape.box,
          },
        ]
      : []),
  ];
}
