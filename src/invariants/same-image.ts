import { groupBy } from '../model/group';
import type { OwnResult } from '../model/run-state';
import type { Finding } from '../model/verdict';

/** Stories of one component that look the same, as when a play function never opened what it should. */
export function findSameImages(rungs: OwnResult[]): Map<OwnResult, Finding> {
  const lookalikes = groupBy(rungs, ({ story, base, mode, state, capture, cell }) =>
    story === base && capture && !cell
      ? [JSON.stringify([story.split('--')[0], mode, state, capture.hash, capture.background])]
      : [],
  );
  return new Map(
    [...lookalikes.values()].flatMap(([first, ...others]) =>
      others.map(
        (rung) =>
          [
            rung,
            { rule: 'same-image', severity: 'warn', text: `it is pixel for pixel the same as ${first.id}` },
          ] as const,
      ),
    ),
  );
}
