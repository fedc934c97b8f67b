import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import odiff from 'odiff-bin';
import { noDiffer } from '../wording/errors/capture';

async function compareFiles(reference: string, candidate: string, diff: string): Promise<number> {
  try {
    const result = await odiff.compare(reference, candidate, diff, { threshold: 0.1, antialiasing: true });
    if (result.match) return 0;
    if (result.reason === 'pixel-diff') return result.diffCount;
    throw new Error(result.reason);
  } catch (cause) {
    throw noDiffer(cause);
  }
}

/** odiff's count of differing pixels in two PNGs of one size. */
export async function countDiffering(reference: Buffer, candidate: Buffer): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'design-gate-'));
  const files = [join(folder, 'reference.png'), join(folder, 'candidate.png')] as const;
  try {
    await Promise.all([writeFile(files[0], reference), writeFile(files[1], candidate)]);
    return await compareFiles(...files, join(folder, 'diff.png'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
