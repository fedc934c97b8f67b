import { isNamed, layersIn } from '../model/layer';
import type { Rung } from '../model/rung';
import type { Finding } from '../model/verdict';
import type { Export } from '../references/exports';
import { suggest } from '../wording/words';

/** A name in `ignore` that leaves nothing out is never passed over in silence. */
export function ignoreFindings({ rules: { ignore = [] } }: Rung, exported: Export | undefined): Finding[] {
  const layers = exported?.layers ? layersIn(exported.layers.root).slice(1) : [];
  const names = layers.map(({ name }) => name);
  return (exported ? ignore : [])
    .filter((name) => !layers.some((layer) => isNamed(layer, name)))
    .map((name) => ({
      rule: 'ignore',
      severity: 'warn',
      text: exported?.layers
        ? `the design has no layer "${name}" to leave out.${suggest(name, names)}`
        : `the export has no layers, so "${name}" cannot be left out. Sync it from Figma, or use mask.`,
    }));
}
