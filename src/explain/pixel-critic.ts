import { commonColour } from '../image/pixels';
import type { CaptureFacts } from '../model/capture';
import { changeOf, type Change } from '../model/change';
import { distance, fromHex, toHex, type Rgb } from '../model/colour';
import { toNodes, type ElementNode } from '../model/element-tree';
import {
  area,
  bottom,
  boxOf,
  grow,
  intersect,
  overlaps,
  right,
  round,
  snap,
  toImage,
  type Box,
} from '../model/geometry';
import { styleChange, subjectOf, tokensAt } from './element-names';
import { cornerRadius, displacement, mainRecolouring, replacedShare, type Images } from './infer';

const MAX_REGIONS = 24;
const MAX_SHIFT = 12;

interface Placed {
  node: ElementNode;
  box: Box;
}

/** Explains changes from the pixels alone, as it must for an export, which has no styles. */
export class PixelCritic {
  private readonly elements: Placed[];
  private readonly scale: number;

  constructor(
    private readonly images: Images,
    facts: CaptureFacts,
  ) {
    this.scale = facts.framing.scale;
    const view = { origin: facts.origin, scale: this.scale };
    this.elements = toNodes(facts.elements ?? [])
      .map((node) => ({ node, box: snap(toImage(node.box, view)) }))
      .filter(({ node, box }) => area(box) > 0 && !node.styles.visibility)
      .reverse()
      .sort((a, b) => area(a.box) - area(b.box));
  }

  explain(regions: Box[]): Change[] {
    const changes = regions.slice(0, MAX_REGIONS).map((region) => this.explainRegion(region));
    return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()];
  }

  /** The elements that hold most of `box`, the smallest first. */
  private around(box: Box): Placed[] {
    return this.elements.filter(
      (element) => area(intersect(grow(element.box, Math.ceil(this.scale)), box)) >= area(box) * 0.6,
    );
  }

  private change(element: Placed | undefined, given: Pick<Change, 'kind' | 'region'> & Partial<Change>): Change {
    return changeOf({ ...(element && subjectOf(element.node)), ...given });
  }

  private recolour(element: Placed, property: string, wanted: Rgb, found: string): Change {
    const tokens = tokensAt(element.node);
    // Thin strokes fall a little short of their colour, so a token that is all but equal is the one that was meant.
    const near =
      property === 'color'
        ? Object.values(tokens).find((value) => /^#[\da-f]{6}$/.test(value) && distance(fromHex(value), wanted) <= 4)
        : undefined;
    return { ...styleChange(element.node, property, near ?? toHex(wanted), found), region: element.box };
  }

  private explainMove(element: Placed | undefined, box: Box): Change | undefined {
    const shift = displacement(this.images, box, Math.round(MAX_SHIFT * Math.min(4, this.scale)));
    if (!shift) return undefined;
    return this.change(element, {
      kind: 'move',
      offset: { x: round(shift.x / this.scale), y: round(shift.y / this.scale) },
      region: box,
    });
  }

  /** A colour that an element declares, and that is another one nearly everywhere in the reference. */
  private explainColour(region: Box): Change | undefined {
    const change = mainRecolouring(this.images, region);
    if (!change) return undefined;
    const found = toHex(change.found);
    for (const element of [...this.around(region), ...this.elements.filter(({ box }) => overlaps(box, region))]) {
      const property = Object.keys(element.node.styles).find(
        (name) =>
          /^(background-color|color|fill|stroke|border|outline|box-shadow)/.test(name) &&
          element.node.styles[name]?.includes(found),
      );
      if (!property || replacedShare(this.images, element.box, change.found) < 0.6) continue;
      // Where a stroke or a glyph lies on what was background, its shape has changed and not its colour.
      if (
        /^(color|stroke|fill)/.test(property) &&
        distance(change.wanted, commonColour(this.images.reference, grow(region, 2))) <= 2
      )
        return undefined;
      return this.recolour(
        element,
        property.startsWith('border') ? `${property}-color` : property,
        change.wanted,
        found,
      );
    }
    return undefined;
  }

  private explainCorners(region: Box): Change | undefined {
    const reach = Math.ceil(2 * this.scale) + 2;
    const near = (a: number, b: number): boolean => Math.abs(a - b) <= reach;
    const atCorner = ({ box }: Placed): boolean =>
      (near(box.x, region.x) || near(right(box), right(region))) &&
      (near(box.y, region.y) || near(bottom(box), bottom(region)));
    for (const element of this.around(region).filter(atCorner)) {
      if (!Object.keys(element.node.styles).some((name) => /^(background|border(?!-radius))/.test(name))) continue;
      const box = intersect(element.box, boxOf(this.images.candidate));
      const [wanted, found] = [this.images.reference, this.images.candidate].map((image) => cornerRadius(image, box));
      if (wanted === undefined || found === undefined || Math.abs(wanted - found) < 1.5 * this.scale) continue;
      const pill = wanted >= Math.min(box.width, box.height) * 0.46;
      const value = `${Math.round(wanted / this.scale)}px`;
      const built = element.node.styles['border-radius'] ?? '0px';
      if (built === value) continue;
      return {
        ...styleChange(element.node, 'border-radius', pill ? `${value} (fully round)` : value, built),
        region: element.box,
      };
    }
    return undefined;
  }

  private explainRegion(region: Box): Change {
    const neighbour = this.elements.find(
      ({ box, node }) => overlaps(grow(box, 2 * this.scale), region) && node.parent && area(box) >= area(region) / 2,
    );
    const known =
      this.explainColour(region) ??
      this.explainCorners(region) ??
      (neighbour && this.explainMove(neighbour, grow(neighbour.box, Math.ceil(2 * this.scale))));
    if (known) return known;

    const [element] = this.around(region);
    const change = mainRecolouring(this.images, region);
    if (!change) return this.change(element, { kind: 'pixels', region });
    const [from, to] = [toHex(change.wanted), toHex(change.found)];
    if (element?.node.text) return this.change(element, { kind: 'shape', region });
    const [paperBefore, paperNow] = [this.images.reference, this.images.candidate].map((image) =>
      toHex(commonColour(image, grow(region, Math.max(region.width, region.height) >> 1))),
    );
    if (paperBefore !== paperNow || (to !== paperNow && from !== paperNow))
      return this.change(element, { kind: 'pixels', from, to, region });
    if (element?.node.styles.stroke && area(region) > area(element.box) / 2)
      return this.change(element, { kind: 'shape', region });
    return this.change(element, to === paperNow ? { kind: 'missing', from, region } : { kind: 'extra', to, region });
  }
}
