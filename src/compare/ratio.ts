import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import odiff from 'odiff-bin';
import type { Pixels } from '../image/pixels';
import { encode } from '../image/png';
import { area } from '../model/geometry';
import { noDiffer } from '../wording/errors/capture';

async function countDiffering(referenceFile: string, candidateFile: string, diffFile: string): Promise<number> {
  try {
    const result = await odiff.compare(referenceFile, candidateFile, diffFile, { threshold: 0.1, antialiasing: true });
    if (result.match) return 0;
    if (result.reason === 'pixel-diff') return result.diffCount;
    throw new Error(result.reason);
  } catch (cause) {
    throw noDiffer(cause);
  }
}

/** odiff's count of differing pixels over all pixels, for two images of one size. */
export async function diffRatio(reference: Pixels, candidate: Pixels): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'design-gate-'));
  const save = async (name: string, image: Pixels): Promise<string> => {
    await writeFile(join(folder, name), await encode(image));
    return join(folder, name);
  };
  try {
    return (
      (await countDiffering(
        await save('reference.png', reference),
        await save('candidate.png', candidate),
        join(folder, 'diff.png'),
      )) / area(candidate)
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
