import type { LivePage } from '../capture/capturer';
import { fromHex } from '../model/colour';
import type { ElementNode } from '../model/element-tree';
import { tokenOf } from '../model/variables';
import { coloursNear, tokensAt, tokensWith, tokenWith, type Found } from './element-names';

/** The computed properties that show whether a token gives an element the value of `property`. */
export function computedFor(property: string): string[] {
  if (/^(border|outline)(?!-radius)/.test(property))
    return ['border-top', 'border-right', 'border-bottom', 'border-left', 'outline', 'box-shadow'];
  return property === 'icon-color' ? ['color', 'fill', 'stroke'] : [property];
}

/** The pixels cannot tell which of two all but equal tokens a text was drawn in. */
function tokenByValue(tokens: Record<string, string>, { property, from, estimated }: Found): string | undefined {
  const isVague = estimated && property === 'color' && coloursNear(tokens, fromHex(from ?? '')).length > 1;
  return isVague ? undefined : tokenWith(tokens, property ?? '', from ?? '');
}

/** Names, for each changed value, the token that the element's own declaration uses, and the one that it should. */
export async function withTokens(changes: Found[], nodes: ElementNode[], live?: LivePage): Promise<Found[]> {
  const styles = changes.filter(({ kind, owner }) => kind === 'style' && owner);
  const questions = styles.map(({ owner = { element: -1 }, property, to }) => ({
    ...owner,
    properties: computedFor(property ?? ''),
    values: [to ?? '', ...(to ?? '').split(' ')],
  }));
  const used = live && questions.length ? await live.tokensBehind(questions) : [];
  return changes.map((found) => {
    if (!styles.includes(found)) return found;
    const { used: token, origin, all = [] } = used[styles.indexOf(found)] ?? {};
    const change = { ...found, tokenOrigin: origin };
    const tokens = tokensAt(nodes[change.owner?.element ?? -1]);
    const { variable, property, from } = change;
    const expected = variable ? tokenOf(variable, Object.keys(tokens)) : tokenByValue(tokens, change);
    if (!token) return expected ? { ...change, token: expected, tokenRole: 'expected' } : change;
    if (variable && expected && all.includes(expected)) return { ...change, token: expected, tokenRole: 'used' };
    // By its value alone, only a colour says which token was meant.
    const isOther =
      expected &&
      ![token, origin].includes(expected) &&
      (variable ? tokens[expected] !== tokens[token] : from?.startsWith('#'));
    const mayBeWrongToken =
      (!variable && !isOther && tokensWith(tokens, property ?? '', from ?? '').length > 0) || undefined;
    return { ...change, token, tokenRole: 'used', expectedToken: isOther ? expected : undefined, mayBeWrongToken };
  });
}
