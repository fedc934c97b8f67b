import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import limit from 'p-limit';
import * as z from 'zod';
import { noDiffer } from '../wording/errors/capture';

const OPTIONS = { threshold: 0.1, antialiasing: true };

const reply = z.union([
  z.object({ match: z.literal(true) }).transform(() => 0),
  z.object({ diffCount: z.number() }).transform(({ diffCount }) => diffCount),
]);

/**
 * `odiff --server`, which ends with this process. Starting one for each pair costs more than comparing it. odiff-bin's
 * own client will not do: it gives up after 5 s on a busy machine, and keeps the process alive.
 */
class Server {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly lines: AsyncIterator<string, undefined>;
  private failure?: Error;

  constructor() {
    const { findBinary } = createRequire(import.meta.url)('odiff-bin/binary.js') as { findBinary(): string };
    this.child = spawn(findBinary(), ['--server'], { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
    for (const source of [this.child, this.child.stdin]) source.on('error', (error) => (this.failure ??= error));
    this.child.unref();
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  async count(base: Buffer, compare: Buffer): Promise<number> {
    const { stdin, stdout } = this.child;
    // It gives no count without a file for its picture.
    const output = join(tmpdir(), `design-gate-${randomUUID()}.png`);
    const images = { baseLength: base.length, baseFormat: 'png', compareLength: compare.length, compareFormat: 'png' };
    const request = JSON.stringify({ type: 'buffer', requestId: 0, ...images, output, options: OPTIONS });
    (stdout as Socket).ref();
    try {
      for (const part of [`${request}\n`, base, compare]) stdin.write(part);
      return await this.nextCount();
    } finally {
      (stdout as Socket).unref();
      rmSync(output, { force: true });
    }
  }

  get hasEnded(): boolean {
    return (this.child.exitCode ?? this.child.signalCode) !== null;
  }

  stop(): void {
    this.child.kill();
  }

  private async nextCount(): Promise<number> {
    const { value: line } = await this.lines.next();
    if (line === undefined) throw this.failure ?? new Error('it has ended');
    if (line === '{"ready":true}') return this.nextCount();
    const count = reply.safeParse(JSON.parse(line)).data;
    if (count === undefined) throw new Error(line);
    return count;
  }
}

let server: Server | undefined;
const inTurn = limit(1);

/** odiff's count of differing pixels in two PNGs of one size. */
export const countDiffering = (reference: Buffer, candidate: Buffer): Promise<number> =>
  inTurn(async () => {
    try {
      if (!server || server.hasEnded) server = new Server();
      return await server.count(reference, candidate);
    } catch (cause) {
      server?.stop();
      server = undefined;
      throw noDiffer(cause);
    }
  });
