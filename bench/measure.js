import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';

const read = (path) => {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process ended while it was being looked at.
    return '';
  }
};

/** The memory of a process and all that it started, in MB, with shared pages counted once. Linux only. */
function memoryOf(root) {
  const parents = readdirSync('/proc')
    .filter(Number)
    .map((pid) => [
      pid,
      read(`/proc/${pid}/stat`)
        .replace(/^.*\) \S /s, '')
        .split(' ')[0],
    ]);
  const family = new Set([String(root)]);
  for (const member of family) for (const [pid, parent] of parents) if (parent === member) family.add(pid);
  return (
    [...family].reduce(
      (sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0),
      0,
    ) / 1024
  );
}

/** Runs a command, and throws unless it ends as `expected`, so that a broken run is never timed. */
export async function measure([program, ...args], { cwd, expected = 0, env }) {
  const started = performance.now();
  const child = execa(program, args, {
    cwd,
    env,
    preferLocal: true,
    localDir: import.meta.dirname,
    reject: false,
    all: true,
  });
  let megabytes = 0;
  const sampler = setInterval(
    () => process.platform === 'linux' && (megabytes = Math.max(megabytes, memoryOf(child.pid))),
    2000,
  );
  const { exitCode, all } = await child;
  clearInterval(sampler);
  if (![expected].flat().includes(exitCode))
    throw new Error(`${program} ${args.join(' ')} exited with ${exitCode}:\n${all.slice(-3000)}`);
  return { seconds: (performance.now() - started) / 1000, megabytes };
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
