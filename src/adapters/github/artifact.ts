import { join } from 'node:path';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { writeWhole } from '../../project/write-whole';
import { ARTIFACT, GitHub } from './api';

const MAX_BYTES = 2 ** 30;
/** All that a sign-off reads. No other name is written, so none leads out of the folder. */
const WANTED =
  /^(verdict\.json|state\.json|rungs\/(?!\.\.?\/)[^/\\]+\/((candidate|reference|diff|behind)\.png|capture\.json))$/;

const artifacts = z.object({
  artifacts: z.array(
    z.object({
      id: z.int(),
      expired: z.boolean(),
      workflow_run: z.object({ head_sha: z.string(), repository_id: z.int(), head_repository_id: z.int() }).nullish(),
    }),
  ),
});

/** Unpacks the newest captures of a commit into `folder`. They are the output of the pull request's code, and not trusted. */
export async function downloadCaptures(github: GitHub, commit: string, folder: string): Promise<void> {
  const listed = await github.call('GET /actions/artifacts', { name: ARTIFACT, per_page: 100 }, artifacts);
  const [artifact] = listed.artifacts
    .filter(
      ({ expired, workflow_run: run }) =>
        !expired && run?.head_sha === commit && run.head_repository_id === run.repository_id,
    )
    .sort((a, b) => b.id - a.id);
  if (!artifact)
    throw new GateError(
      'image-changed',
      'the branch has no captures of its newest commit. Wait for the gate, and sign off from its new report.',
    );
  const zip = await github.call('GET /actions/artifacts/{id}/zip', { id: artifact.id }, z.instanceof(ArrayBuffer));
  let bytes = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (WANTED.test(name) && (bytes += originalSize) > MAX_BYTES)
      throw new GateError('too-large', 'the captures are over 1 GiB. Sign off in a terminal instead.');
    return WANTED.test(name);
  };
  for (const [name, content] of Object.entries(unzipSync(new Uint8Array(zip), { filter })))
    writeWhole(join(folder, name), Buffer.from(content), false);
}
