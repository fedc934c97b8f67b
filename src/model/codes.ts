/** The capture differs from its reference. These can be accepted, or agreed as a divergence. */
const DIFFERENCE = ['size', 'layers', 'ratio', 'regions', 'background', 'moved'] as const;

/** The UI did not render soundly. */
const RENDER = [
  'blank',
  'too-small',
  'empty-capture',
  'undecodable',
  'story-threw',
  'story-missing',
  'import-failed',
  'play-failed',
  'play-hung',
  'hung',
  'unsettled',
  'uncaught-error',
  'console-error',
  'failed-request',
  'http-error',
  'action-failed',
  'crop-missing',
  'navigated',
  'off-origin',
  'page-crashed',
  'launch-failed',
  'native-crash',
] as const;

const OTHER_OUTCOME = [
  'diverged',
  'accepted',
  'no-reference',
  'hint',
  'not-measured',
  'unchecked',
  'blocked',
  'invariant',
  'fake-theme',
  'flaky',
  'not-reviewed',
  'no-result',
] as const;

/** A reference or the config is at fault. */
const INPUT = [
  'reference-mismatch',
  'reference-missing',
  'no-layers',
  'reference-unreadable',
  'no-config',
  'bad-config',
  'bad-file',
  'bad-parameters',
  'bad-selector',
  'bad-url',
  'duplicate-id',
  'unknown-rung',
  'ladder-cycle',
  'no-match',
  'mode-ignored',
  'out-of-bounds',
  'too-large',
  'no-app',
  'no-base',
  'stale-build',
] as const;

const MACHINE = [
  'capture-unavailable',
  'differ-unavailable',
  'storybook-unreachable',
  'app-unreachable',
  'login-failed',
  'browser-lost',
  'github-failed',
  'base-failed',
  'unfinished',
  'cancelled',
  'busy',
  'disk-full',
  'system-error',
  'internal-error',
] as const;

const FIGMA = [
  'bad-link',
  'figma-token',
  'figma-no-file',
  'figma-no-export',
  'figma-rate-limit',
  'figma-unreachable',
  'figma-failed',
] as const;

/** A command was refused. */
const COMMAND = [
  'no-verdict',
  'bad-verdict',
  'bad-shards',
  'bad-folder',
  'bad-request',
  'bad-criterion',
  'bad-answers',
  'no-ids',
  'no-reason',
  'no-text',
  'no-check',
  'no-capture',
  'invalid-render',
  'image-changed',
  'nothing-to-excuse',
  'nothing-to-undo',
  'ref-wins',
  'unplanned',
] as const;

export const CODES = [...DIFFERENCE, ...RENDER, ...OTHER_OUTCOME, ...INPUT, ...MACHINE, ...FIGMA, ...COMMAND] as const;
export type Code = (typeof CODES)[number];

const among =
  (codes: readonly Code[]) =>
  (code: Code | ''): boolean =>
    codes.some((member) => member === code);

export const isDifference = among(DIFFERENCE);
export const isMachineCode = among(MACHINE);
export const isRenderCode = among(RENDER);
