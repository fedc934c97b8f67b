import { isThin } from '../compare/layers/scene';
import { commonColour } from '../image/pixels';
import { changeOf, type Change } from '../model/change';
import { toHex } from '../model/colour';
import type { ElementNode } from '../model/element-tree';
import { area, grow, intersect, overlaps, round, snap, toImage, type Box, type Point } from '../model/geometry';
import { subjectOf } from './element-names';
import { displacement, mainRecolouring, type Images } from './infer';

/** More than a result's notes can hold. */
const MAX_REGIONS = 24;
/** CSS pixels that a moved element is looked for within, as each step costs a comparison. */
const MAX_SHIFT = 12;
/** The share of a region that must lie in an element for it to be that element's. */
const HELD = 0.6;
/** The share of the differing pixels that must go from one colour to one other for those two to be named. */
const ONE_COLOUR = 0.4;

/** These hold everything, and may be narrower than what overflows them. */
const PAGE = ['body', 'div#storybook-root'];

interface Placed {
  node: ElementNode;
  box: Box;
}

const showsPicture = ({ name, styles }: ElementNode): boolean =>
  /^(img|video)\b/.test(name) || !!styles['background-image']?.includes('url(');

/** Says what the two images show in a region. It names no property, as pixels do not tell which one is behind them. */
export class PixelCritic {
  /** The smallest first. */
  private readonly elements: Placed[];
  private readonly scale: number;

  constructor(
    private readonly images: Images,
    nodes: ElementNode[],
    view: { origin: Point; scale: number },
  ) {
    this.scale = view.scale;
    this.elements = nodes
      .map((node) => ({ node, box: snap(toImage(node.box, view)) }))
      .filter(({ node, box }) => area(box) > 0 && !node.styles.visibility && !PAGE.includes(node.name))
      .reverse()
      .sort((a, b) => area(a.box) - area(b.box));
  }

  explain(regions: Box[]): Change[] {
    const changes = regions.slice(0, MAX_REGIONS).map((region) => this.moveIn(region) ?? this.paintIn(region));
    return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()];
  }

  private moveIn(region: Box): Change | undefined {
    const { scale } = this;
    const element = this.elements.find(
      ({ box, node }) => overlaps(grow(box, 2 * scale), region) && node.parent && area(box) >= area(region) / 2,
    );
    if (!element) return undefined;
    const box = grow(element.box, Math.ceil(2 * scale));
    const shift = displacement(this.images, box, Math.round(MAX_SHIFT * Math.min(4, scale)));
    const offset = shift && { x: round(shift.x / scale), y: round(shift.y / scale) };
    return offset && changeOf({ ...subjectOf(element.node), kind: 'move', offset, region: box });
  }

  private paintIn(region: Box): Change {
    const element = this.elements.find(
      ({ box }) => area(intersect(grow(box, Math.ceil(this.scale)), region)) >= area(region) * HELD,
    );
    const said = (given: Pick<Change, 'kind'> & Partial<Change>): Change =>
      changeOf({ ...(element && subjectOf(element.node)), region, ...given });
    const change = mainRecolouring(this.images, region);
    const isOneColour = change && change.share >= ONE_COLOUR;
    if (element && !isOneColour && showsPicture(element.node)) return said({ kind: 'shape', property: 'picture' });
    const spans = element && region.width >= element.box.width * HELD && !isThin(region);
    if (spans && !isOneColour && (element.node.styles['background-image'] ?? element.node.styles['background-color']))
      return said({ kind: 'shape', property: 'background' });
    if (!change || !isOneColour) return said({ kind: element?.node.text ? 'shape' : 'pixels' });

    const [from, to] = [toHex(change.wanted), toHex(change.found)];
    const [paperBefore, paperNow] = [this.images.reference, this.images.candidate].map((image) =>
      toHex(commonColour(image, grow(region, Math.max(region.width, region.height) >> 1))),
    );
    const isArea = change.pixels >= area(region) * ONE_COLOUR;
    if (paperBefore !== paperNow || (to !== paperNow && from !== paperNow))
      return said({ kind: 'pixels', property: isArea ? 'fill' : null, from, to });
    // Where a stroke or a glyph lies on what was background, its shape has changed.
    if (element?.node.text ?? element?.node.styles.stroke) return said({ kind: 'shape' });
    return said(to === paperNow ? { kind: 'missing', from } : { kind: 'extra', to });
  }
}
