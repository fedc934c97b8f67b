#!/usr/bin/env node
const [command, subcommand, ...rest] = process.argv.slice(2);

// The stop hook runs after every reply of an agent, so it loads as little as it can.
if (command === 'hook' && subcommand === 'stop' && !rest.some((flag) => /^(-h|--help)$/.test(flag)))
  await (await import('./stop-hook')).runStopHook();
else await (await import('./program')).runProgram();

export {};
