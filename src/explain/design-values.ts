import type { CaptureFacts } from '../model/capture';
import type { Change } from '../model/change';
import type { DesignValues } from '../model/stored';
import { px } from '../wording/words';
import { styleChange, toNodes, type ElementNode } from './element-tree';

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

function differences(node: ElementNode, wanted: [property: string, value: string | undefined][]): Change[] {
  return wanted.flatMap(([property, value]) => {
    const found = node.styles[property];
    return value && found && found !== value ? [styleChange(node, property, value, found)] : [];
  });
}

/** Compares the component with the values that were synced from its Figma node. */
export function compareWithDesign(values: DesignValues, { elements = [], origin }: CaptureFacts): Change[] {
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
        ['background-color', values.fill],
        ['border-radius', bothPills ? undefined : px(values.radius)],
        ['padding', values.padding && !bordered ? shorthand(values.padding) : undefined],
        ['gap', px(values.gap)],
      ])
    : [];
  const ofTexts = values.texts.flatMap(({ text, color, size, weight }) => {
    const node = inImage.find((candidate) => candidate.text === text.replace(/\s+/g, ' ').trim());
    return node
      ? differences(node, [
          ['color', color],
          ['font-size', px(size)],
          ['font-weight', weight?.toString()],
        ])
      : [];
  });
  return [...ofFrame, ...ofTexts];
}
