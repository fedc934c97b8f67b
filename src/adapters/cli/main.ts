#!/usr/bin/env node
import { createRequire } from 'node:module';
import type * as StopHook from './stop-hook';

const [command, subcommand, ...rest] = process.argv.slice(2);

// A reader such as `head` may stop early. The work goes on, and gives its exit code.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

// The stop hook runs after every reply of an agent, so it is a bundle of its own, in the form that Node loads quickest.
if (command === 'hook' && subcommand === 'stop' && !rest.some((flag) => /^(-h|--help)$/.test(flag)))
  await (createRequire(import.meta.url)('./stop-hook.cjs') as typeof StopHook).runStopHook();
else await (await import('./program')).runProgram();
