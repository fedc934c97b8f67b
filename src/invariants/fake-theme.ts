import { groupBy } from '../model/group';
import type { OwnResult } from '../model/run-state';
import type { Finding } from '../model/verdict';

const themeOf = ({ theme, colorScheme }: OwnResult): string => [theme, colorScheme].filter(Boolean).join(', ');

/** Finds rungs of one story or route that differ in theme and still look the same. */
export function findFakeThemes(rungs: OwnResult[]): Map<OwnResult, Finding> {
  const lookalikes = groupBy(rungs, ({ base, viewport, capture, renderValid }) =>
    capture && renderValid ? [JSON.stringify([base, viewport, capture.hash, capture.background])] : [],
  );
  const differ = (a: OwnResult, b: OwnResult): boolean =>
    (a.colorScheme ?? 'light') !== (b.colorScheme ?? 'light') ||
    (a.theme !== b.theme && !!a.theme && !!b.theme) ||
    (a.source === 'route' && a.theme !== b.theme);
  const found = new Map<OwnResult, Finding>();
  for (const group of lookalikes.values())
    for (const rung of group) {
      const twin = group.find((other) => differ(rung, other));
      const severity = rung.fakeThemeLevel ?? 'warn';
      if (twin && themeOf(rung) && severity !== 'off')
        found.set(rung, {
          rule: 'fake-theme',
          severity,
          text: `${rung.id} (${themeOf(rung)}) is pixel for pixel the same as ${twin.id} (${themeOf(twin) || 'no theme'}): the switch did not work`,
        });
    }
  return found;
}
