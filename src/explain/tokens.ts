import type { LivePage } from '../capture/capturer';
import type { ElementNode } from '../model/element-tree';
import { tokensAt, tokenWith, type Found } from './element-names';

/** The computed properties that show whether a token gives an element the value of `property`. */
export function computedFor(property: string): string[] {
  if (/^(border|outline)(?!-radius)/.test(property))
    return ['border-top', 'border-right', 'border-bottom', 'border-left', 'outline', 'box-shadow'];
  return property === 'icon-color' ? ['color', 'fill', 'stroke'] : [property];
}

/** Names, for each changed value, the token that the element's own declaration uses, or else one with the right value. */
export async function withTokens(changes: Found[], nodes: ElementNode[], live?: LivePage): Promise<Found[]> {
  const styles = changes.filter(({ kind, source }) => kind === 'style' && source);
  const questions = styles.map(({ source = { element: -1 }, property, to }) => ({
    ...source,
    properties: computedFor(property ?? ''),
    values: [to ?? '', ...(to ?? '').split(' ')],
  }));
  const used = live && questions.length ? await live.tokensBehind(questions) : [];
  return changes.map((found) => {
    if (!styles.includes(found)) return found;
    const { used: token, origin } = used[styles.indexOf(found)] ?? {};
    const change = { ...found, tokenOrigin: origin };
    const expected = tokenWith(tokensAt(nodes[change.source?.element ?? -1]), change.property ?? '', change.from ?? '');
    // A colour says which token was meant. A length is the value of too many.
    if (token && !(expected && change.from?.startsWith('#'))) return { ...change, token, tokenRole: 'used' };
    return expected ? { ...change, token: expected, tokenRole: 'expected' } : change;
  });
}
