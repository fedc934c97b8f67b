import type { LivePage } from '../../capture/capturer';
import type { Cascade, Winner } from '../../capture/cascade';
import type { Source } from '../../model/change';
import type { ElementNode } from '../../model/element-tree';
import { tokenOf } from '../../model/variables';
import type { Project } from '../../project/project';
import { tokensAt, tokensWith, type Found } from '../element-names';
import { isPageWide, resolved } from './selectors';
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

/** The design has nothing there. No token is meant to have that value, so the use of one is the mistake. */
const NOTHING = /^((0(px)?\s*)+|none|normal|transparent|#\w{6}00)?$/;
/** Bounds custom properties that are defined by each other. */
const MAX_STEPS = 8;

/** Whether it is a global token's value that is wrong, or the choice of the token. Undefined if either could be. */
function isTokenWrong(
  { token, tokenOrigin, tokenValues, tokenRole, expectedToken, variable, from }: Found,
  node: ElementNode | undefined,
): boolean | undefined {
  if (tokenValues) return true;
  if (tokenRole !== 'used' || expectedToken) return false;
  const bound = variable && tokenOf(variable, Object.keys(tokensAt(node)));
  if (bound) return [token, tokenOrigin].includes(bound);
  return NOTHING.test(from ?? '') ? false : undefined;
}

interface Declaration {
  name: string;
  winner: Winner;
}

/**
 * Follows a declaration through the custom properties that its component sets, as a variant's `--bg`, up to a global
 * token. An edit of the last of them reaches the fewest other elements.
 */
async function narrowest(
  cascade: Cascade,
  owner: Target,
  given: Declaration,
  used?: string,
  steps = 0,
): Promise<Declaration> {
  const value = given.winner.value ?? '';
  const names: string[] = value.match(/(?<=var\()--[\w-]+/g) ?? [];
  // A shorthand may have several, and a fallback comes after the one that counts.
  const name = names.length > 1 && !/^var\(--[\w-]+,/.test(value) ? names.find((one) => one === used) : names[0];
  const winner = name && steps < MAX_STEPS ? await cascade.winnerOf(owner, name) : undefined;
  return name && winner && !resolved(winner.selectors).some(isPageWide)
    ? narrowest(cascade, owner, { name, winner }, used, steps + 1)
    : given;
}

/** The declaration to edit. */
async function declarationOf(
  cascade: Cascade,
  change: Found,
  owner: Target,
  own: Declaration | undefined,
  isOfToken: boolean | undefined,
  node: ElementNode | undefined,
): Promise<Declaration | undefined> {
  const { token, tokenOrigin, tokenValues, variable, property, from } = change;
  const local = own && !tokenValues ? await narrowest(cascade, owner, own, token ?? undefined) : undefined;
  if (isOfToken === false) return local;
  // A value of the component's own is wrong there, whatever the tokens are.
  if (local && local !== own && !local.winner.value?.includes('var(')) return local;
  // Through an alias, either it or what it points to may be wrong, unless a token with the right value is there to point to.
  const pointsAmiss = variable && tokensWith(tokensAt(node), property ?? '', from ?? '').length > 0;
  if (!isOfToken || !token || (tokenOrigin && tokenOrigin !== token && !pointsAmiss)) return undefined;
  const winner = await cascade.winnerOf(owner, token);
  return winner && { name: token, winner };
}

async function sourceOf(
  files: StyleFiles,
  cascade: Cascade,
  change: Found,
  nodes: ElementNode[],
): Promise<Source | undefined> {
  const { owner, tokenValues } = change;
  const own = owner && (await longhandOf(cascade, change, owner));
  if (!owner || (!own && !tokenValues)) return undefined;
  const isOfToken = isTokenWrong(change, nodes[owner.element]);
  const used = own && (await cascade.winnerOf(owner, own[0]));
  const { classes } = await cascade.read(owner, []);
  const utility = used && !isOfToken && utilityOf(files, used, classes);
  if (utility) return findClass(files, utility, classes);

  const declaration = await declarationOf(
    cascade,
    change,
    owner,
    own && used && { name: own[0], winner: used },
    isOfToken,
    nodes[owner.element],
  );
  if (!declaration) return undefined;
  const { name, winner } = declaration;
  // A reset that matches everything wins only because the right declaration is lacking.
  if (
    resolved(winner.selectors).every((selector) => /^(\*|::?(before|after))/.test(selector) && !selector.includes('.'))
  )
    return undefined;
  const written = await findWritten(files, cascade, winner, name);
  return (
    written && lineFor(files, cascade, written, name, name === own?.[0] ? own[1] : (tokenValues?.from ?? change.from))
  );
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
