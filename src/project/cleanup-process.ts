// Waits until its input ends, which it does even after SIGKILL, and then cleans up what the last line lists.
import { rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Leftovers } from './cleanup';
import { endGroup } from './process-group';

const last = (await text(process.stdin)).split('\n').at(-2);
const { groups = [], folders = [] } = JSON.parse(last ?? '{}') as Partial<Leftovers>;
groups.forEach(endGroup);
for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
