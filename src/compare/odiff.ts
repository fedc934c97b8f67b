import { execa } from 'execa';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import pLimit from 'p-limit';
import { z } from 'zod';
import { noDiffer } from '../wording/errors/capture';

const reply = z.union([
  z.object({ match: z.literal(true) }),
  z.object({ reason: z.literal('pixel-diff'), diffCount: z.number() }),
]);

/**
 * odiff as a server, since starting it costs more than most comparisons. It ends when its input closes. The package's
 * own client will not do: it keeps Node alive for five seconds, and then until it is stopped.
 */
class Server {
  private readonly child;
  private readonly lines: AsyncIterator<string, undefined>;
  private readonly ready: Promise<string>;

  constructor() {
    const { findBinary } = createRequire(import.meta.url)('odiff-bin/binary.js') as { findBinary(): string };
    this.child = execa(findBinary(), ['--server'], { buffer: false, reject: false, stderr: 'ignore' });
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    this.ready = this.nextLine();
  }

  async count(reference: Buffer, candidate: Buffer): Promise<number> {
    const request = {
      type: 'buffer',
      requestId: 0,
      baseLength: reference.length,
      baseFormat: 'png',
      compareLength: candidate.length,
      compareFormat: 'png',
      options: { threshold: 0.1, antialiasing: true },
    };
    const handles = [this.child, this.child.stdin as Socket, this.child.stdout as Socket];
    for (const handle of handles) handle.ref();
    await this.ready;
    this.child.stdin.write(Buffer.concat([Buffer.from(`${JSON.stringify(request)}\n`), reference, candidate]));
    const line = await this.nextLine();
    for (const handle of handles) handle.unref();
    const { data } = reply.safeParse(JSON.parse(line));
    if (!data) throw new Error(line);
    return 'diffCount' in data ? data.diffCount : 0;
  }

  stop(): void {
    this.child.kill();
  }

  private async nextLine(): Promise<string> {
    const { value } = await this.lines.next();
    if (value === undefined) throw new Error((await this.child).shortMessage ?? 'odiff ended');
    return value;
  }
}

const inTurn = pLimit(1);
let server: Server | undefined;

/** odiff's count of differing pixels in two PNGs of one size. */
export const countDiffering = (reference: Buffer, candidate: Buffer): Promise<number> =>
  inTurn(async () => {
    try {
      return await (server ??= new Server()).count(reference, candidate);
    } catch (cause) {
      server?.stop();
      server = undefined;
      throw noDiffer(cause);
    }
  });
