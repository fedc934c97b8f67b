import type { RungResult } from '../../src/model/verdict';
import { titleOf } from '../../src/report/names';
import { describeChange } from '../../src/wording/notes';
import { headlineOf } from '../viewer/wording';

const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** All that the report shows of a rung in words. */
export function searchableText(rung: RungResult): string {
  const { label, title } = headlineOf(rung);
  const said = [...rung.notes, ...rung.findings].map(({ text }) => text);
  const rules = rung.findings.map(({ rule }) => rule);
  const { known = [], causes = [] } = rung;
  const changes = [...rung.changes, ...known].flatMap((change) => [describeChange(change), change.source?.file]);
  const names = [rung.id, rung.title, titleOf(rung), rung.importPath, rung.reference?.path, rung.level];
  const reasons = [rung.reason, rung.signOff?.reason, ...known.map(({ reason }) => reason)];
  return folded([...names, label, title, ...reasons, ...said, ...rules, ...changes, ...causes].join(' '));
}

/** Every word must be there, in any order, case and accents. */
export function searchFor(typed: string): (text: string) => boolean {
  const words = folded(typed).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}
