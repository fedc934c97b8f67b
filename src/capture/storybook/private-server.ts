// Runs Storybook's program, which is its first argument, as a server that only the engine uses.
import { subscribe } from 'node:diagnostics_channel';
import { pathToFileURL } from 'node:url';
import { serveLean, type Exchange } from './lean-responses';

// After SIGKILL of the parent, nothing else can end it.
process.once('disconnect', () => process.exit(1));
process.channel?.unref();
subscribe('http.server.request.start', (exchange) => serveLean(exchange as Exchange));
process.argv.splice(1, 1);
await import(pathToFileURL(process.argv[1] ?? '').href);
