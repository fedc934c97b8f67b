import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { ROOT } from './paths.js';

export const within = (node) => [node, ...(node.children ?? []).flatMap(within)];

/** The nodes of one type in a page of the manual. */
export const nodesOf = (page, ...types) =>
  within(fromMarkdown(readFileSync(join(ROOT, page), 'utf8'))).filter(({ type }) => types.includes(type));
