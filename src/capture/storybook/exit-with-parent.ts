// Runs the script in its first argument, and ends it when its parent has gone, which after SIGKILL nothing else can do.
import { pathToFileURL } from 'node:url';

process.once('disconnect', () => process.exit(1));
process.channel?.unref();
process.argv.splice(1, 1);
await import(pathToFileURL(process.argv[1] ?? '').href);
