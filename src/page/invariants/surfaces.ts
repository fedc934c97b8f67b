import { alphaOf, contrast, distance, fromHex } from '../../model/colour';
import { area, bottom, formatSize, right, round, type Box } from '../../model/geometry';
import { describe, nameOf } from '../dom/describe';
import { hexOf, over, pageColour } from '../measure/colours';
import { outerShadows, shadowBox } from '../measure/paint';
import { clippingParent, innerClip, visibleBox, type Part } from '../measure/scene';

const SLAB_SHARE = 0.02;
const SLAB_CONTRAST = 1.6;
const SURFACE_SHARE = 0.05;
/** Beyond half its blur radius a shadow is too faint for a cut to show. */
const VISIBLE_REACH = 0.5;

const overhang = (box: Box, clip: Box): number[] => [
  clip.y - box.y,
  right(box) - right(clip),
  bottom(box) - bottom(clip),
  clip.x - box.x,
];

export function clippedShadows(parts: Part[]): string[] {
  return parts.flatMap((part) => {
    const shadows = outerShadows(part.style.boxShadow);
    // An element that is itself cut off is scrolled or cropped on purpose.
    if (!shadows.length || !area(part.box) || overhang(part.box, part.clip).some((px) => px > 0.5)) return [];
    const cut = Math.max(
      ...shadows.flatMap((shadow) => overhang(shadowBox(part.box, shadow, VISIBLE_REACH), part.clip)),
    );
    if (cut < 1) return [];
    let cutter = clippingParent(part.element, part.style, part.parent);
    while (cutter?.parent && area(innerClip(cutter)) === area(cutter.clip)) cutter = cutter.parent;
    return [
      `the overflow of ${cutter ? nameOf(cutter.element) : 'an ancestor'} cuts ${round(cut)} px off the shadow of ${describe(part.element)}`,
    ];
  });
}

export function slabs(parts: Part[], viewport: Box): string[] {
  const page = pageColour();
  return parts.flatMap((part) => {
    const fill = hexOf(part.style.backgroundColor);
    const share = area(visibleBox(part)) / area(viewport);
    const ratio = contrast(fromHex(fill), fromHex(page));
    if (alphaOf(fill) * part.opacity < 0.95 || share < SLAB_SHARE || ratio <= SLAB_CONTRAST) return [];
    return [
      `${nameOf(part.element)} (${formatSize(part.box)} px, ${fill}) covers ${round(share * 100)}% of the viewport at ${round(ratio)}:1 against the page's ${page}`,
    ];
  });
}

export function tintedSurfaces(parts: Part[], viewport: Box): string[] {
  const page = pageColour();
  return parts.flatMap((part) => {
    if (
      !part.element.matches('aside, nav, [role=navigation], [role=complementary], [class*=sidebar i], [id*=sidebar i]')
    )
      return [];
    const fill = over(hexOf(part.style.backgroundColor), page);
    if (area(visibleBox(part)) < area(viewport) * SURFACE_SHARE || distance(fromHex(fill), fromHex(page)) <= 2)
      return [];
    return [`${nameOf(part.element)} (${formatSize(part.box)} px) is ${fill} on a page of ${page}`];
  });
}
