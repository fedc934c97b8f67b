import type { TextDifference } from '../compare/text';
import { commonColour } from '../image/pixels';
import type { CaptureFacts } from '../model/capture';
import { distance, fromHex, toHex, type Rgb } from '../model/colour';
import {
  area,
  bottom,
  boxOf,
  formatSize,
  grow,
  intersect,
  move,
  overlaps,
  right,
  round,
  scaleBox,
  snap,
  toImage,
  type Box,
} from '../model/geometry';
import { describeChange, labelOf, tokensAt, toNodes, type ElementNode } from './element-tree';
import { cornerRadius, displacement, mainRecolouring, replacedShare, type Images } from './infer';
import type { Remark } from './remark';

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
    private readonly facts: CaptureFacts,
  ) {
    this.scale = facts.framing.scale;
    const view = { origin: facts.origin, scale: this.scale };
    this.elements = toNodes(facts.elements ?? [])
      .map((node) => ({ node, box: snap(toImage(node.box, view)) }))
      .filter(({ node, box }) => area(box) > 0 && !node.styles.visibility)
      .reverse()
      .sort((a, b) => area(a.box) - area(b.box));
  }

  explain(regions: Box[], text: TextDifference[]): Remark[] {
    const changedText = text.filter(({ kind }) => kind !== 'shape');
    const others = regions.filter(
      (region) => !changedText.some(({ box }) => area(intersect(grow(box, 1), region)) > area(region) * 0.8),
    );
    const remarks = [
      ...others.slice(0, MAX_REGIONS).flatMap((region) => this.explainRegion(region)),
      ...changedText.map((difference) => this.explainText(difference)),
    ];
    const reshaped = text
      .filter(({ kind, box }) => kind === 'shape' && !regions.some((region) => overlaps(region, box)))
      .map((difference) => this.explainText(difference));
    return [...new Map([...remarks, ...reshaped].map((remark) => [remark.subject + remark.says, remark])).values()];
  }

  /** The elements that hold most of `box`, the smallest first. */
  private around(box: Box): Placed[] {
    return this.elements.filter(
      (element) => area(intersect(grow(element.box, Math.ceil(this.scale)), box)) >= area(box) * 0.6,
    );
  }

  private remark(element: Placed | undefined, says: string, box: Box, colon = ':'): Remark {
    const { x, y } = this.facts.origin;
    return {
      subject: (element ? labelOf(element.node) : 'the image') + colon,
      says,
      box: move(scaleBox(box, 1 / this.scale), x, y),
    };
  }

  private recolour(element: Placed, property: string, wanted: Rgb, found: string): Remark {
    const tokens = tokensAt(element.node);
    // Thin strokes fall a little short of their colour, so a token that is all but equal is the one that was meant.
    const near =
      property === 'text colour'
        ? Object.values(tokens).find((value) => /^#[\da-f]{6}$/.test(value) && distance(fromHex(value), wanted) <= 4)
        : undefined;
    return this.remark(element, describeChange(property, near ?? toHex(wanted), found, tokens), element.box);
  }

  private explainText(difference: TextDifference): Remark {
    const line = difference.kind === 'glyphs' ? difference.line : difference.box;
    const around = this.around(line);
    const element = around.find(({ node }) => node.text) ?? around[0];
    const { color, 'font-size': size, 'font-weight': weight } = element?.node.styles ?? {};
    const font = size ? ` (it is ${size}, weight ${weight})` : '';
    if (difference.kind === 'shape') {
      const ink =
        Math.abs(difference.ink - 1) > 0.08
          ? `, with ${Math.round(Math.abs(difference.ink - 1) * 100)}% ${difference.ink > 1 ? 'more' : 'less'} ink`
          : '';
      return this.remark(element, `the same words are drawn differently${ink}: font version or weight${font}`, line);
    }
    if (difference.kind === 'glyphs')
      return (
        this.explainMove(element, line) ??
        this.remark(element, `the text differs from the design in wording, size or position${font}`, difference.box)
      );
    return element
      ? this.recolour(element, 'text colour', difference.reference.ink, color ?? toHex(difference.candidate.ink))
      : this.remark(element, 'the text has another colour', line);
  }

  private explainMove(element: Placed | undefined, box: Box): Remark | undefined {
    const shift = displacement(this.images, box, Math.round(MAX_SHIFT * Math.min(4, this.scale)));
    if (!shift) return undefined;
    const direction = shift.x ? (shift.x > 0 ? 'right' : 'left') : shift.y > 0 ? 'down' : 'up';
    return this.remark(element, `moved ${round(Math.abs(shift.x + shift.y) / this.scale)} px ${direction}`, box, '');
  }

  /** A colour that an element declares, and that is another one nearly everywhere in the reference. */
  private explainColour(region: Box): Remark | undefined {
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
        /^(color|stroke)/.test(property) &&
        distance(change.wanted, commonColour(this.images.reference, grow(region, 2))) <= 2
      )
        return undefined;
      return this.recolour(
        element,
        { 'background-color': 'background', color: 'text colour' }[property] ??
          (property.startsWith('border') ? `${property} colour` : property),
        change.wanted,
        found,
      );
    }
    return undefined;
  }

  private explainCorners(region: Box): Remark | undefined {
    const reach = Math.ceil(2 * this.scale) + 2;
    const near = (a: number, b: number): boolean => Math.abs(a - b) <= reach;
    const atCorner = ({ box }: Placed): boolean =>
      (near(box.x, region.x) || near(right(box), right(region))) &&
      (near(box.y, region.y) || near(bottom(box), bottom(region)));
    for (const element of this.around(region).filter(atCorner)) {
      if (!Object.keys(element.node.styles).some((name) => /^(background|border)/.test(name))) continue;
      const box = intersect(element.box, boxOf(this.images.candidate));
      const [wanted, found] = [this.images.reference, this.images.candidate].map((image) => cornerRadius(image, box));
      if (wanted === undefined || found === undefined || Math.abs(wanted - found) < 1.5 * this.scale) continue;
      const pill = wanted >= Math.min(box.width, box.height) * 0.46;
      const value = `${Math.round(wanted / this.scale)}px`;
      const says = describeChange(
        'border-radius',
        pill ? `${value} (fully round)` : value,
        element.node.styles['border-radius'] ?? '0px',
        tokensAt(element.node),
      );
      return this.remark(element, says, element.box);
    }
    return undefined;
  }

  private explainRegion(region: Box): Remark {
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
    const inCss = scaleBox(region, 1 / this.scale);
    const place = `${formatSize(inCss)} px at ${Math.round(inCss.x)},${Math.round(inCss.y)}`;
    if (!change) return this.remark(element, `differs in ${place}`, region);
    const [wanted, found] = [toHex(change.wanted), toHex(change.found)];
    const { text, styles = {} } = element?.node ?? {};
    if (text)
      return this.remark(element, `the text is drawn differently in ${place}: check its font file and weight`, region);
    const [paperBefore, paperNow] = [this.images.reference, this.images.candidate].map((image) =>
      toHex(commonColour(image, grow(region, Math.max(region.width, region.height) >> 1))),
    );
    if (paperBefore !== paperNow || (found !== paperNow && wanted !== paperNow))
      return this.remark(element, `colour ${wanted} → ${found} in ${place}`, region);
    const lacks = found === paperNow;
    const whole = element && area(region) > area(element.box) / 2;
    if (whole && styles.stroke)
      return this.remark(
        element,
        `its stroke (${styles['stroke-width'] ?? '1px'}) is ${lacks ? 'thinner' : 'thicker'} than the reference's`,
        region,
      );
    return this.remark(
      element,
      lacks
        ? `lacks something ${wanted} that the reference has, ${place}`
        : `has something ${found} that the reference has not, ${place}`,
      region,
    );
  }
}
