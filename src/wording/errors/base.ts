import { GateError } from '../../model/errors';
import { shellWord } from '../words';

const NEXT_STEPS = {
  'check out': '',
  install: 'Its packages are installed in a temporary copy, as the branch may have changed them.',
  build: 'Its copy has no file that git ignores: if one must be generated first, set "buildScript" in the config.',
  start: '',
  load: 'One of its files did not arrive. Run again, or build or publish the base again.',
  render: 'Mend its preview, or name another base with --against.',
};

export type BaseStep = keyof typeof NEXT_STEPS;

export const baseFailed = (name: string, step: BaseStep, why: string): GateError =>
  new GateError(
    'base-failed',
    `the base, ${name}, did not ${step}, so nothing was compared with it.${NEXT_STEPS[step] && ' '}${NEXT_STEPS[step]}\n${why}`,
  );

const noBase = (text: string): GateError => new GateError('no-base', text);

function fetchCommand(ref: string, isShallow: boolean): string {
  const branch = ref.replace(/^origin\//, '');
  const what = /^[\da-f]{7,}$|[~^@]/.test(branch) ? '' : ` ${shellWord(`+${branch}:refs/remotes/origin/${branch}`)}`;
  return `git fetch ${isShallow ? '--unshallow ' : ''}origin${what}`;
}

const SHALLOW = 'This clone is shallow (in GitHub Actions, give actions/checkout `fetch-depth: 0`). Fetch its history';

export const unknownBase = (ref: string, isShallow: boolean): GateError =>
  noBase(
    `"${ref}" is no git ref here, no folder with a Storybook build, and no address that starts with http. ${isShallow ? SHALLOW : 'If it is a branch, fetch it'}: \`${fetchCommand(ref, isShallow)}\``,
  );

export const noMergeBase = (ref: string, isShallow: boolean): GateError =>
  noBase(
    `HEAD has no commit in common with ${ref}. ${isShallow ? `${SHALLOW}: \`${fetchCommand(ref, true)}\`` : 'Name the branch that this one started from.'}`,
  );

export const noCommits = (ref: string): GateError =>
  noBase(`"${ref}" is no folder with a Storybook build, and this project is in no git repository that has a commit.`);

export const baseIsBranch = (given: string): GateError =>
  noBase(`${given} is also the Storybook under test, so nothing could differ. Name another base.`);
