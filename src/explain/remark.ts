import type { Box } from '../model/geometry';
import { groupBy } from '../model/group';
import { count } from '../model/words';

/** A note before it is ranked. Its box is on the page. */
export interface Remark {
  subject: string;
  says: string;
  box: Box;
}

/** The same change in many elements has one cause, such as a token, and is said once. */
export function mergeAlike(remarks: Remark[]): Remark[] {
  const groups = groupBy(remarks, ({ subject, says }) => [says.startsWith('is ') ? subject + says : says]);
  return [...groups.values()].map(([first, ...others]) =>
    others.length ? { ...first, says: `${first.says}, as in ${count(others.length, 'other element')}` } : first,
  );
}
