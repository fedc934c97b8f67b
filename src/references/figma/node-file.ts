import { statSync } from 'node:fs';
import * as z from 'zod';
import type { LayerTree } from '../../model/layer';
import { LIMITS } from '../../model/limits';
import { parseJson, readText } from '../../project/read';
import { nodeFileTooLarge, notOneNode } from '../../wording/errors/project';
import { parseInput } from '../../wording/parse-input';
import { layersOf } from './layers';
import { figmaNode, isTooDeep } from './node';

const entry = z.object({ document: z.unknown().refine(Boolean) });
const reply = z.object({ nodes: z.record(z.string(), entry.nullable()) });

/** The node file that belongs beside an export. `Button@2x.png` may have `Button@2x.figma.json` or `Button.figma.json`. */
export const nodeFilesOf = (image: string): [string, ...string[]] => [
  image.replace(/\.\w+$/, '.figma.json'),
  image.replace(/(@[\d.]+[xwh])?\.\w+$/i, '.figma.json'),
];

/** Reads a node as the REST API gives it, in its whole reply or its entry, or as a plugin's JSON_REST_V1 export does. */
export function parseNodeFile(text: string, name: string): LayerTree {
  if (text.length > LIMITS.nodeBytes) throw nodeFileTooLarge(name);
  const json = parseJson(text, name, 'reference-unreadable');
  if (isTooDeep(json)) throw nodeFileTooLarge(name);
  const entries = Object.values(
    reply.safeParse(json).data?.nodes ?? { only: entry.safeParse(json).data ?? { document: json } },
  );
  const [only, ...others] = entries;
  if (!only || others.length) throw notOneNode(name, entries.filter(Boolean).length);
  const node = parseInput(figmaNode, only.document, 'reference-unreadable', name);
  if (!node.absoluteBoundingBox || node.type === 'COMPONENT_SET') throw notOneNode(name, node.children?.length ?? 0);
  return layersOf(node);
}

export function readNodeText(file: string, name: string): string {
  if (statSync(file).size > LIMITS.nodeBytes) throw nodeFileTooLarge(name);
  return readText(file);
}
