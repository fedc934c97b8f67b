import type { Rung } from '../model/rung';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { locateExport, readExport, type AsItWas, type Export } from './exports';
import { readVariables } from './variables/store';
import { themed } from './variables/theme';

export function firstModeOf(rung: Rung): Rung | undefined {
  if (!rung.rules.first) return undefined;
  const { id, mode, figmaUrl, ref, globals } = rung.rules.first;
  return { ...rung, id, mode, figmaUrl, rules: { ...rung.rules, ref, globals, firstMode: true, first: undefined } };
}

/** A story with no modes that sets its own theme is reached by the link on its meta, which is not meant for that theme. */
const mayInherit = (project: Project, rung: Rung): boolean =>
  !rung.mode && !rung.rules.ref && !!rung.figmaUrl && !!locateExport(project, rung)?.record;

/** A rung's export. With none of its own it is its first mode's, if Figma's variables say what that is in this mode. */
export async function readDesign(
  project: Project,
  rung: Rung,
  earlier: AsItWas = {},
): Promise<{ exported?: Export; absence?: string }> {
  const own = await readExport(project, rung, earlier);
  if (own && !(own.layers && mayInherit(project, rung))) return { exported: own };
  const { collections = readVariables(project) } = earlier;
  const drawnFor = collections.all.length ? (own ? rung : firstModeOf(rung)) : undefined;
  const drawn = own ?? (drawnFor && (await readExport(project, drawnFor, earlier)));
  const theme = drawnFor && drawn?.layers && themed(drawn.layers.root, rung, drawnFor, collections);
  if (!theme || !drawn?.layers || (own && theme.isAsDrawn)) return { exported: own };
  if (theme.resizedBy)
    return {
      absence: `the variable "${theme.resizedBy}" has another size in "${theme.mode}", so that mode needs a design of its own`,
    };
  const hash = digest(JSON.stringify(theme.root));
  return {
    exported: {
      ...drawn,
      theme: theme.mode,
      layers: { ...drawn.layers, root: theme.root },
      pixelHash: async () => hash,
      // Its colours are another mode's, so nothing is painted or flattened to suit them.
      image: { ...drawn.image, matte: undefined, transparent: false },
    },
  };
}
