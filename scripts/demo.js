import { once } from 'node:events';
import { createServer } from 'node:http';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import sirv from 'sirv';

const { drift } = parseArgs({ options: { drift: { type: 'boolean' } } }).values;
const run = execa({ preferLocal: true, env: { STORYBOOK_DRIFT: drift ? '1' : '', STORYBOOK_DISABLE_TELEMETRY: '1' } });

console.log(`Building the demo${drift ? ', with the changes in stories/demo/drift.css' : ''}.`);
await run`storybook build --quiet --stats-json`;

const server = createServer(sirv('storybook-static')).listen(0, '127.0.0.1');
await once(server, 'listening');
const { exitCode } = await run({
  stdio: 'inherit',
  reject: false,
})`test-storybook --index-json --url http://127.0.0.1:${server.address().port}`;
server.close().closeAllConnections();

await run`node dist/cli.js publish storybook-static`;
console.log(`
The designs in design-ref/ are drawn by scripts/draw-designs.js, as stand-ins for Figma exports.
To see the results, run \`npm run storybook\`, open a story and choose the "Design Gate" panel.`);
process.exitCode = exitCode;
