import { toHex } from '../../model/colour';
import { figmaLink } from '../../model/figma-link';
import type { DesignValues, SyncRecord } from '../../model/stored';
import { escapeMarkdown } from '../../wording/escape';
import { px } from '../../wording/words';
import type { DesignNode } from './client';

const MAX_TEXTS = 40;

/** Starts the files that sync may overwrite. */
export const GENERATED_MARK = '<!-- Written by design-gate figma sync. Remove this line to keep your own edits. -->';

function solidFill({ fills = [] }: DesignNode): string | undefined {
  const top = fills.findLast(({ visible }) => visible !== false);
  return top?.type === 'SOLID' && top.color
    ? toHex([top.color.r * 255, top.color.g * 255, top.color.b * 255], top.color.a * (top.opacity ?? 1))
    : undefined;
}

const textNodes = (node: DesignNode): DesignNode[] =>
  node.visible === false ? [] : node.type === 'TEXT' ? [node] : (node.children ?? []).flatMap(textNodes);

export function valuesOf(node: DesignNode): DesignValues {
  const autoLayout = !!node.layoutMode && node.layoutMode !== 'NONE';
  return {
    name: node.name,
    fill: node.type === 'TEXT' ? undefined : solidFill(node),
    radius: node.cornerRadius,
    padding: autoLayout
      ? [node.paddingTop, node.paddingRight, node.paddingBottom, node.paddingLeft].map((side) => side ?? 0)
      : undefined,
    gap: autoLayout && (node.children?.length ?? 0) > 1 ? (node.itemSpacing ?? 0) : undefined,
    texts: textNodes(node)
      .slice(0, MAX_TEXTS)
      .map((text) => ({
        text: text.characters ?? '',
        color: solidFill(text),
        family: text.style?.fontFamily,
        size: text.style?.fontSize,
        weight: text.style?.fontWeight,
        lineHeight: text.style?.lineHeightPx,
      })),
  };
}

export function frameNotes({ values, width, height, file, node }: SyncRecord): string {
  const facts = {
    Figma: figmaLink({ file, node }),
    Size: `${px(width)} × ${px(height)}`,
    Fill: values.fill,
    'Corner radius': px(values.radius),
    Padding: values.padding?.map(px).join(' '),
    Gap: px(values.gap),
  };
  const texts = values.texts.map(
    ({ text, family, size, weight, lineHeight, color }) =>
      `- Text "${escapeMarkdown(text)}": ${[family && escapeMarkdown(family), px(size), weight && `weight ${weight}`, lineHeight && `line height ${px(lineHeight)}`, color].filter(Boolean).join(', ')}`,
  );
  return [
    GENERATED_MARK,
    '',
    `# ${escapeMarkdown(values.name)}`,
    '',
    ...Object.entries(facts).flatMap(([name, value]) => (value ? [`- ${name}: ${value}`] : [])),
    ...texts,
    '',
  ].join('\n');
}

/** Why a node is not one story's design, if it is not. */
export function whyNotADesign(file: string, node: DesignNode): string | undefined {
  const kind = { DOCUMENT: 'a whole file', CANVAS: 'a page', SECTION: 'a section', COMPONENT_SET: 'a component set' }[
    node.type
  ];
  const choices = (node.children ?? [])
    .slice(0, 50)
    .map(({ id, name }) => `\n    ${name}  ${figmaLink({ file, node: id })}`);
  return kind && `"${node.name}" is ${kind}, not one story's design. Link to one of these:${choices.join('')}`;
}
