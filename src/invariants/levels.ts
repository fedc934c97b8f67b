import type { Config } from '../model/config';
import type { InvariantRule } from '../model/parameters';
import type { Rung } from '../model/rung';
import type { Finding, Severity } from '../model/verdict';

export type Levels = Record<InvariantRule, Severity | 'off'>;

const USUAL: Levels = {
  'contrast-aa': 'warn',
  overlap: 'warn',
  'row-misalign': 'warn',
  'shadow-clipped': 'warn',
  'rogue-slab': 'off',
  'monochrome-surface': 'off',
  'fake-theme': 'warn',
};
const STRICT: Partial<Levels> = {
  'contrast-aa': 'error',
  overlap: 'error',
  'row-misalign': 'error',
  'rogue-slab': 'error',
  'monochrome-surface': 'error',
};
const MAX_PER_RULE = 10;

export function levelsFor(config: Config, { source, rules }: Pick<Rung, 'source' | 'rules'>): Levels {
  const chosen = Object.entries({ ...config.invariants, ...rules.invariants }).filter(([, level]) => level);
  return {
    ...USUAL,
    ...(config.strict && STRICT),
    ...(source === 'route' && { 'fake-theme': 'error' }),
    ...Object.fromEntries(chosen),
  };
}

export function findingsFrom(violations: { rule: InvariantRule; text: string }[], levels: Levels): Finding[] {
  return (Object.entries(levels) as [InvariantRule, Levels[InvariantRule]][]).flatMap(([rule, severity]) => {
    const texts = [...new Set(violations.filter((violation) => violation.rule === rule).map(({ text }) => text))];
    const rest = texts.length > MAX_PER_RULE ? [`and ${texts.length - MAX_PER_RULE} more`] : [];
    return severity === 'off'
      ? []
      : [...texts.slice(0, MAX_PER_RULE), ...rest].map((text) => ({ rule, severity, text }));
  });
}
