import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { systemCode } from '../model/errors';
import { Cache } from '../project/cache';
import { digest } from '../project/names';
import { buildId } from '../project/package-files';
import { writeWhole } from '../project/write-whole';
import { fingerprintOf, type Candidate, type Judgement } from './judge';

/** Room for some 20,000 matches, or a few thousand failures with their pictures. CI uploads it with each run. */
const MAX_BYTES = 256 * 2 ** 20;
const CHECKSUM_LENGTH = digest('').length;

interface Entry {
  judgement: Judgement;
  /** What the project's source files were, if that matters to it. */
  sources?: string;
}

/** A line to edit or a token's name can change while the capture stays as it is. */
const readsSources = ({ account }: Judgement): boolean =>
  !!account?.changes.length || !!account?.known?.some(({ token, tokenOrigin }) => token ?? tokenOrigin);

/** A cache that cannot be read or written, as in a read-only home, only costs time. */
function unlessUnusable<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

/** Judgements in the user's cache, a file for each. Only this very build reads them, so a checksum vouches for one. */
export class JudgementCache {
  private readonly cache = new Cache();
  private folder?: string;
  private hasGrown = false;

  /** `sources` names the content of the project's source files. */
  constructor(private readonly sources: string) {}

  /** The judgement with this key: the cached one, or else what `judge` gives. */
  async through(key: string, candidate: Candidate, judge: () => Promise<Judgement>): Promise<Judgement> {
    const cached = unlessUnusable(() => this.read(key));
    // A trial can bring out a rule that the capture does not show, such as a container query.
    if (cached && (!cached.triedIn || cached.triedIn === (await fingerprintOf(candidate)))) return cached;
    const judgement = await judge();
    if (!judgement.problem && judgement.triedIn !== null) unlessUnusable(() => this.write(key, judgement));
    return judgement;
  }

  async close(): Promise<void> {
    if (this.hasGrown) {
      unlessUnusable(() => this.dropLongestUnused());
      await this.cache.trim();
    }
    this.cache.release();
  }

  private fileOf(key: string): string {
    return join((this.folder ??= this.cache.use('judgements', [buildId(), process.versions.v8])), key);
  }

  private read(key: string): Judgement | undefined {
    const file = this.fileOf(key);
    const bytes = readFileSync(file);
    const content = bytes.subarray(CHECKSUM_LENGTH);
    if (bytes.toString('latin1', 0, CHECKSUM_LENGTH) !== digest(key + digest(content))) return undefined;
    const { judgement, sources = this.sources } = deserialize(content) as Entry;
    utimesSync(file, new Date(), new Date());
    return sources === this.sources ? judgement : undefined;
  }

  private write(key: string, judgement: Judgement): void {
    const entry: Entry = { judgement, sources: readsSources(judgement) ? this.sources : undefined };
    const content = serialize(entry);
    writeWhole(this.fileOf(key), Buffer.concat([Buffer.from(digest(key + digest(content))), content]), false);
    this.hasGrown = true;
  }

  private dropLongestUnused(): void {
    const files = readdirSync(this.fileOf('')).map((key) => ({ key, stats: statSync(this.fileOf(key)) }));
    let bytes = 0;
    for (const { key, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs))
      if ((bytes += stats.size) > MAX_BYTES) rmSync(this.fileOf(key), { force: true });
  }
}
