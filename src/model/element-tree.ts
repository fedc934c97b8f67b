import type { ElementFacts } from './capture';

export interface ElementNode extends Omit<ElementFacts, 'parent'> {
  parent?: ElementNode;
  children: ElementNode[];
}

/** Returns every node; the first is the root. */
export function toNodes(elements: ElementFacts[]): ElementNode[] {
  const nodes: ElementNode[] = [];
  for (const element of elements) {
    const node: ElementNode = { ...element, parent: nodes[element.parent], children: [] };
    node.parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

/** A node and those above it, the nearest first. */
export const ancestry = (node: ElementNode | undefined): ElementNode[] =>
  node ? [node, ...ancestry(node.parent)] : [];
