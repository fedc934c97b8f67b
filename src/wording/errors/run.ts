import { firstLine, GateError, systemCode, type Problem } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { hideSecrets } from '../secrets';
import { listSome } from '../words';

export const UNFINISHED: Problem = {
  code: 'unfinished',
  text: 'a run is in progress, or was interrupted. Wait for it, or run again.',
};

export const neverReached = (runner: string): Problem => ({
  code: 'no-result',
  text: `${runner} selected this story, but its test never reached the gate. Mend the failure that ${runner} shows, or run \`design-gate init\` to add the hook.`,
});

export const duplicateId = (id: string): GateError =>
  new GateError('duplicate-id', `two rungs have the id "${id}", letter case aside. Rename one of them.`);

export const tooManyRungs = (): GateError =>
  new GateError('too-large', `there are more than ${LIMITS.rungs} rungs. Use fewer modes, or split the Storybook.`);

/** Any thrown value, as a code with its cause and next step. Every error leaves the engine through here. */
export function problemOf(error: unknown): Problem {
  const { code, text } = describe(error);
  return { code, text: hideSecrets(text) };
}

function describe(error: unknown): Problem {
  if (error instanceof GateError) return { code: error.code, text: error.message };
  if (systemCode(error) === 'ENOSPC')
    return { code: 'disk-full', text: 'the disk is full. Free some space and run again.' };
  // sharp throws as it is imported, so no caller can say this for it.
  if (firstLine(error).startsWith('Could not load the "sharp" module'))
    return {
      code: 'differ-unavailable',
      text: "sharp cannot load its binary. Install it with `npm install --include=optional`; under Yarn's Plug'n'Play, set `nodeLinker: node-modules`.",
    };
  if (error instanceof Error && 'syscall' in error)
    return { code: 'system-error', text: `${error.message}. Mend that and run again.` };
  return {
    code: 'internal-error',
    text: `${firstLine(error)}. Run again with NODE_DEBUG=design-gate to see the stack.`,
  };
}

export const OUTPUT_LOST: Problem = {
  code: 'system-error',
  text: 'the output folder was removed or taken over during the run, so its images are incomplete. Run again.',
};

export const staleBuild = (files: string[]): Problem => ({
  code: 'stale-build',
  text: `the build is older than the edits to ${listSome(files)}, so it shows another UI. Build Storybook again.`,
});
