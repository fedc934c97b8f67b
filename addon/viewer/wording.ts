import { isBrokenInBase } from '../../src/model/base';
import type { RungResult } from '../../src/model/verdict';
import { variationOf } from '../../src/report/names';
import { sharedMove } from '../../src/wording/moved';
import { withoutCode } from '../../src/wording/reasons';

export type Tone = 'positive' | 'negative' | 'warning' | 'neutral';

export interface Headline {
  tone: Tone;
  label: string;
  title: string;
  detail: string;
  next?: string;
}

/** It starts with an id, a path, or a file name, which may have spaces. */
const STARTS_WITH_NAME =
  /^(\S*(--|[/_@\d])|design-|(?!(the|an?|no|this|these|its?|there|only) )(\S+ ){0,4}\S+\.[a-z]{2,5}\b)/i;

export const sentence = (text: string): string =>
  (STARTS_WITH_NAME.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1)) +
  (/[.?!]$/.test(text.trim()) ? '' : '.');

/** A result in a designer's words. A stale one is never green. */
export function headlineOf(rung: RungResult): Headline {
  const headline = headlineWhenTaken(rung);
  if (!rung.stale) return headline;
  return rung.pass
    ? { tone: 'neutral', label: 'Stale', title: 'Changed since it passed', detail: '' }
    : { ...headline, label: `${headline.label}, stale` };
}

function targetOf({ against, reference, variableMode, match }: RungResult): string {
  if (against) return against;
  if (reference?.kind === 'baseline') return 'the baseline';
  if (variableMode) return `the design's layers in ${variableMode}`;
  return match ? "the design's styles" : 'the design';
}

function headlineWhenTaken(rung: RungResult): Headline {
  const { status, code, reason, renderValid, reference, known, against } = rung;
  const said = withoutCode({ code, reason });
  const detail = said && sentence(said);
  const target = targetOf(rung);
  if (code === 'accepted')
    return {
      tone: 'positive',
      label: 'Accepted',
      title: reference ? `Differs from ${target}, as accepted` : 'New, and accepted',
      detail,
      next: 'It needs a new sign-off if it changes further.',
    };
  if (code === 'no-reference' && against)
    return {
      tone: status === 'fail' ? 'negative' : 'warning',
      label: isBrokenInBase(rung) ? 'No reference' : 'New',
      title: `${isBrokenInBase(rung) ? 'Broken' : 'Not'} in ${target}`,
      detail: '',
      next: 'Accept this capture if it is right.',
    };
  if (code === 'diverged' && known?.some(({ todo }) => todo))
    return {
      tone: 'warning',
      label: 'To fix',
      title: 'Has known drift',
      detail,
      next: 'It passes until anything else differs.',
    };
  if (code === 'not-measured') return { tone: 'warning', label: 'Skipped', title: 'Nothing could be measured', detail };
  if (code === 'diverged')
    return {
      tone: 'positive',
      label: 'Diverged',
      title: `Differs from ${target}, as agreed`,
      detail,
      next: 'It fails again if it changes further.',
    };
  if (status === 'pass' && reference?.overrides)
    return { tone: 'positive', label: 'Pass', title: 'Matches the baseline, not the design', detail: '' };
  if (status === 'pass') return { tone: 'positive', label: 'Pass', title: `Matches ${target}`, detail: '' };
  if (code === 'blocked')
    return {
      tone: 'neutral',
      label: 'Blocked',
      title: 'Waiting for its parts',
      detail: 'Something that this is built from has failed, so its own result says nothing yet.',
      next: 'Fix the part first.',
    };
  if (code === 'hint')
    return {
      tone: 'neutral',
      label: 'Hint',
      title: 'Compared with a hint',
      detail,
      next: 'Accept the capture to gate this story.',
    };
  if (code === 'no-reference')
    return {
      tone: status === 'fail' ? 'negative' : 'warning',
      label: 'No reference',
      title: 'Nothing to compare with',
      detail: '',
      next: 'Add the PNG export of its design, or accept this capture as the baseline.',
    };
  if (code === 'reference-mismatch')
    return { tone: 'warning', label: 'Error', title: 'The export is another shape', detail };
  if (status === 'error') return { tone: 'warning', label: 'Error', title: 'Could not be checked', detail };
  if (!renderValid) return { tone: 'negative', label: 'Invalid', title: 'Did not render properly', detail };
  if (code === 'invariant' || code === 'fake-theme')
    return { tone: 'negative', label: 'Fail', title: 'Breaks a design rule', detail, next: 'Fix the UI.' };
  if (code === 'flaky' || code === 'not-reviewed')
    return {
      tone: 'negative',
      label: 'Fail',
      title: code === 'flaky' ? 'Differs from itself' : 'Not reviewed',
      detail,
    };
  return {
    tone: 'negative',
    label: 'Fail',
    title: `Differs from ${target}`,
    detail,
    next:
      rung.changes.length && sharedMove(rung.changes) === 'design'
        ? 'Follow the design, or mark this to be fixed later.'
        : 'Fix the UI, or sign the difference off if it is intended.',
  };
}

const IMAGE_CHECKS = [
  ['Captured', 'empty-capture'],
  ['Decodes', 'undecodable'],
  ['Large enough', 'too-small'],
  ['Not blank', 'blank'],
] as const;

/** The render-validity checks in their order. `passed` is undefined for one that was not reached. */
export function validityChecks({ renderValid, code, status }: RungResult): { name: string; passed?: boolean }[] {
  const failedAt = IMAGE_CHECKS.findIndex(([, own]) => own === code);
  const ofImage = IMAGE_CHECKS.map(([name], at) => ({
    name,
    passed: renderValid || at < failedAt ? true : at === failedAt ? false : undefined,
  }));
  return [
    ...ofImage,
    {
      name: 'Ran without error',
      passed: status === 'error' && !renderValid ? undefined : renderValid || failedAt >= 0,
    },
  ];
}

export const variantName = (rung: RungResult): string =>
  [rung.base !== rung.story && rung.base, variationOf(rung)].filter(Boolean).join(', ') || 'default';

/** What designers are told that a rung is. */
export const RESULT = 'result';

export const formatTime = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
