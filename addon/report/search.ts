import type { RungResult } from '../../src/model/verdict';
import { headlineOf } from '../viewer/wording';
const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** All that the report shows of a rung in words. */
export function searchableText(rung: RungResult): string {
  const { label, title } = headlineOf(rung);
  const said = [...rung.notes, ...rung.findings].map(({ text }) => text);
  const rules = rung.findings.map(({ rule }) => rule);
  return folded(
    [rung.id, rung.title, rung.level, label, title, rung.reason, rung.signOff?.reason, ...said, ...rules].join(' '),
  );
}

/** Every word must be there, in any order, case and accents. */
export function searchFor(typed: string): (text: string) => boolean {
  const words = folded(typed).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}
