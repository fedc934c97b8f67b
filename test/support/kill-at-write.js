// Preloaded into the CLI, to kill it just before its write number $KILL_AT takes effect.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

let left = Number(process.env.KILL_AT);
for (const name of ['renameSync', 'appendFileSync', 'rmSync']) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    if (fs.existsSync(path) && !--left) process.kill(process.pid, 'SIGKILL');
    return original(path, ...rest);
  };
}
syncBuiltinESMExports();
