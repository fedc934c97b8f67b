import type { ElementFacts } from './capture';

export interface ElementNode extends Omit<ElementFacts, 'parent'> {
  /** Its place in the list that it came from. */
  index: number;
  parent?: ElementNode;
  children: ElementNode[];
}

/** Returns every node; the first is the root. */
export function toNodes(elements: ElementFacts[]): ElementNode[] {
  const nodes: ElementNode[] = [];
  for (const element of elements) {
    const node: ElementNode = { ...element, index: nodes.length, parent: nodes[element.parent], children: [] };
    node.parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

/** A node and those above it, the nearest first. */
export const ancestry = (node: ElementNode | undefined): ElementNode[] =>
  node ? [node, ...ancestry(node.parent)] : [];
