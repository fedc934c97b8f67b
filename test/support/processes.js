import { execaSync } from 'execa';

const processes = () =>
  execaSync('ps', ['-A', '-o', 'pid=,ppid=,stat='])
    .stdout.split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'));

export function descendantsOf(pid) {
  const family = new Set([String(pid)]);
  const all = processes();
  for (const member of family) for (const [child, parent] of all) if (parent === member) family.add(child);
  return [...family].slice(1);
}

export const stillRunning = (pids) => processes().flatMap(([pid]) => (pids.includes(pid) ? [pid] : []));

export const commandOf = (pid) => execaSync('ps', ['-o', 'args=', '-p', pid], { reject: false }).stdout;
