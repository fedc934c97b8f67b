import type { LivePage } from '../../capture/capturer';
import type { Cascade } from '../../capture/cascade';
import type { Source } from '../../model/change';
import type { ElementNode } from '../../model/element-tree';
import type { Project } from '../../project/project';
import { tokensAt, tokensWith, type Found } from '../element-names';
import { resolved } from './selectors';
import { styleFilesOf, type StyleFiles } from './style-files';
import { findClass, utilityOf } from './utility';
import { findWritten, lineFor } from './written';

/** A few times as many as there are notes, since many changes share one. */
const MAX_CHANGES = 24;
/** The page can paint these in another way, and the declaration of their name is then not the one to edit. */
const CODED_MANY_WAYS = /^(border|outline|padding|margin|background|width|height)/;

type Target = NonNullable<Found['owner']>;

/** The longhand that is wrong, with the value that it should have. */
async function longhandOf(
  cascade: Cascade,
  { property, from, to, undo }: Found,
  target: Target,
): Promise<[string, string | null] | undefined> {
  // A gap of the design may be a margin in the page.
  const [spacer] = Object.keys(undo?.[0]?.styles ?? {}).filter((name) =>
    /^(margin|padding|(row-|column-)?gap)/.test(name),
  );
  const isSpacing = spacer && /^(gap|padding-)/.test(property ?? '');
  const names = property === 'icon-color' ? ['color'] : [isSpacing ? spacer : (property ?? '')];
  const [wanted = {}, found = {}] = await cascade.expand(
    names.flatMap((name) => [from, to].map((value) => ({ name, value: value ?? '' }))),
  );
  const differing = Object.keys(found).filter((name) => wanted[name] !== found[name]);
  const { values } = await cascade.read(target, differing);
  const name = differing.find(
    (one, at) => values[at] === found[one] || !(CODED_MANY_WAYS.test(one) || property === 'icon-color'),
  );
  return name ? [name, wanted[name] ?? null] : undefined;
}

/** Whether it is the token's value that is wrong, or the choice of the token. Undefined if either could be. */
function isTokenWrong(
  { tokenValues, tokenRole, expectedToken, variable, property, from }: Found,
  node: ElementNode | undefined,
): boolean | undefined {
  if (tokenValues) return true;
  if (tokenRole !== 'used' || expectedToken) return false;
  return variable || !tokensWith(tokensAt(node), property ?? '', from ?? '').length ? true : undefined;
}

async function sourceOf(
  files: StyleFiles,
  cascade: Cascade,
  change: Found,
  nodes: ElementNode[],
): Promise<Source | undefined> {
  const { owner, token, tokenValues, tokenOrigin } = change;
  const own = owner && (await longhandOf(cascade, change, owner));
  if (!owner || (!own && !tokenValues)) return undefined;
  const inDeclaration = own && (await cascade.winnerOf(owner, own[0]));
  const { classes } = await cascade.read(owner, []);
  const utility = inDeclaration && !tokenValues && utilityOf(files, inDeclaration, classes);
  if (utility && !(change.variable && isTokenWrong(change, nodes[owner.element])))
    return findClass(files, utility, classes);

  const isOfToken = isTokenWrong(change, nodes[owner.element]);
  // Through an alias, either it or what it points to may be the wrong one.
  if (isOfToken === undefined || (isOfToken && tokenOrigin && tokenOrigin !== token)) return undefined;
  const [longhand, wanted] = isOfToken && token ? [token, tokenValues?.from ?? change.from] : (own ?? []);
  const winner = isOfToken && token ? await cascade.winnerOf(owner, token) : inDeclaration;
  // A reset that matches everything wins only because the right declaration is lacking.
  if (
    !winner ||
    !longhand ||
    resolved(winner.selectors).every((selector) => /^(\*|::?(before|after))/.test(selector) && !selector.includes('.'))
  )
    return undefined;
  const written = await findWritten(files, cascade, winner, longhand);
  return written && lineFor(files, cascade, written, longhand, wanted);
}

/** For each change, the line of the project to edit. A wrong line is worse than none, so there is one only where it is sure. */
export async function findSources(
  project: Project,
  live: LivePage,
  changes: Found[],
  nodes: ElementNode[],
): Promise<Map<Found, Source | undefined>> {
  const wanted = changes.filter(({ kind, guess, owner }) => kind === 'style' && !guess && owner).slice(0, MAX_CHANGES);
  const sources = new Map<Found, Source | undefined>();
  if (!wanted.length) return sources;
  const files = styleFilesOf(project);
  await live.withCascade(async (cascade) => {
    for (const change of wanted) sources.set(change, await sourceOf(files, cascade, change, nodes));
  });
  return sources;
}
