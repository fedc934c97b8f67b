import { join } from 'node:path';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { writeWhole } from '../../project/write-whole';
import { ARTIFACT, GitHub } from './api';

const PAGE = 100;
const MAX_BYTES = 2 ** 30;
/** All that a sign-off reads. No other name is written, so none leads out of the folder. */
const WANTED =
  /^(verdict\.json|state\.json|rungs\/(?!\.\.?\/)[^/\\]+\/((candidate|reference|diff|earlier|behind|alternate)\.png|(capture|differences|base)\.json))$/;

const artifacts = z.object({
  artifacts: z.array(
    z.object({
      id: z.int(),
      expired: z.boolean(),
      workflow_run: z
        .object({ id: z.int(), head_sha: z.string(), repository_id: z.int(), head_repository_id: z.int() })
        .nullish(),
    }),
  ),
});

/** GitHub lists the newest first. */
async function findArtifact(
  github: GitHub,
  commit: string,
  runId: string | undefined,
): Promise<{ id: number } | undefined> {
  for (let page = 1; ; page++) {
    const listed = await github.call('GET /actions/artifacts', { name: ARTIFACT, per_page: PAGE, page }, artifacts);
    const [artifact] = listed.artifacts
      .filter(
        ({ expired, workflow_run: run }) =>
          !expired && run?.head_sha === commit && run.head_repository_id === run.repository_id,
      )
      .filter(({ workflow_run: run }) => !runId || String(run?.id) === runId)
      .sort((a, b) => b.id - a.id);
    if (artifact || listed.artifacts.length < PAGE) return artifact;
  }
}

/** Unpacks a run's captures of a commit, or the newest, into `folder`. They are the output of the pull request's code, and not trusted. */
export async function downloadCaptures(
  github: GitHub,
  commit: string,
  run: string | undefined,
  folder: string,
): Promise<void> {
  const artifact = await findArtifact(github, commit, run);
  if (!artifact)
    throw new GateError(
      'image-changed',
      `${run ? `run ${run}` : 'the branch'} has no captures of the branch's newest commit. Wait for the gate, and sign off from its new report.`,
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
