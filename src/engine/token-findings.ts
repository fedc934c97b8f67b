import { tokenMismatches } from '../explain/variables';
import { toNodes } from '../model/element-tree';
import type { Finding } from '../model/verdict';
import type { References } from '../references/find';
import { compareLayersAlone } from './compare-stage';
import type { Subject } from './reading';

/** A literal with the right value gives the same image as the token, so this is asked of every capture. */
export async function tokenFindings({ facts, live }: Subject, { chosen }: References): Promise<Finding[]> {
  if (!live || chosen?.kind !== 'export') return [];
  const variables = chosen.layers?.variables ?? {};
  const layers = Object.keys(variables).length ? compareLayersAlone(facts, chosen) : undefined;
  return layers ? tokenMismatches(layers, variables, toNodes(facts.elements ?? []), live) : [];
}
