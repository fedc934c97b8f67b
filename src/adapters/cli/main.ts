#!/usr/bin/env node
import { createRequire } from 'node:module';
import type * as StopHook from './stop-hook';

const [command, subcommand, ...rest] = process.argv.slice(2);

// The stop hook runs after every reply of an agent, so it is a bundle of its own, in the form that Node loads quickest.
if (command === 'hook' && subcommand === 'stop' && !rest.some((flag) => /^(-h|--help)$/.test(flag)))
  await (createRequire(import.meta.url)('./stop-hook.cjs') as typeof StopHook).runStopHook();
else await (await import('./program')).runProgram();
