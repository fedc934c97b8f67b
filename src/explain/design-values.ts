import type { CaptureFacts } from '../model/capture';
import type { DesignValues } from '../model/stored';
import { px } from '../model/words';
import { describeChange, labelOf, tokensAt, toNodes, type ElementNode } from './element-tree';
import type { Remark } from './remark';

/** Top, right, bottom and left, written as a browser writes the shorthand. */
function shorthand([top = 0, right = 0, bottom = 0, left = 0]: number[]): string {
  const sides =
    left !== right
      ? [top, right, bottom, left]
      : top !== bottom
        ? [top, right, bottom]
        : top !== right
          ? [top, right]
          : [top];
  return sides.map(px).join(' ');
}

function differences(
  node: ElementNode,
  wanted: [spoken: string, property: string, value: string | undefined][],
): Remark[] {
  return wanted.flatMap(([spoken, property, value]) => {
    const found = node.styles[property];
    return value && found && found !== value
      ? [
          {
            subject: `${labelOf(node)}:`,
            says: describeChange(spoken, value, found, tokensAt(node)),
            box: node.box,
          },
        ]
      : [];
  });
}

/** Compares the component with the values that were synced from its Figma node. */
export function compareWithDesign(values: DesignValues, { elements = [], origin }: CaptureFacts): Remark[] {
  const nodes = toNodes(elements);
  const inImage = nodes.filter(({ box, parent }) => parent && box.x >= origin.x - 1 && box.y >= origin.y - 1);
  const component = inImage.find(({ styles }) => Object.keys(styles).some((name) => /^(background|border)/.test(name)));
  const isPill = (radius: number | undefined): boolean =>
    !!component && (radius ?? 0) >= Math.min(component.box.width, component.box.height) / 2;
  const bothPills = isPill(values.radius) && isPill(parseFloat(component?.styles['border-radius'] ?? '0'));
  // A CSS border takes up room that a Figma stroke does not, so padding can only be compared without one.
  const bordered = !!component?.styles.border;

  const ofFrame = component
    ? differences(component, [
        ['background', 'background-color', values.fill],
        ['border-radius', 'border-radius', bothPills ? undefined : px(values.radius)],
        ['padding', 'padding', values.padding && !bordered ? shorthand(values.padding) : undefined],
        ['gap', 'gap', px(values.gap)],
      ])
    : [];
  const ofTexts = values.texts.flatMap(({ text, color, size, weight }) => {
    const node = inImage.find((candidate) => candidate.text === text.replace(/\s+/g, ' ').trim());
    return node
      ? differences(node, [
          ['text colour', 'color', color],
          ['font-size', 'font-size', px(size)],
          ['font-weight', 'font-weight', weight?.toString()],
        ])
      : [];
  });
  return [...ofFrame, ...ofTexts];
}
