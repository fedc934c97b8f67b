import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { packageFile } from '../../project/package-files';
import type { Project } from '../../project/project';
import { readCache, readText } from '../../project/read';
import { createIfAbsent, PACKAGE, writeSource, type Step } from './step';

const claudeSettings = z.looseObject({
  hooks: z.looseObject({ Stop: z.array(z.unknown()).optional() }).optional(),
  permissions: z.looseObject({ ask: z.array(z.string()).optional() }).optional(),
});

/** Through node, because npx adds its own start-up time and can print to the hook's output. */
const STOP_COMMAND = `node "$CLAUDE_PROJECT_DIR/node_modules/${PACKAGE}/dist/cli.js" hook stop`;
const STOP_HOOK = { hooks: [{ type: 'command', command: STOP_COMMAND, timeout: 30 }] };

/** Decisions that are a person's to make, however the command is started. */
const ASK = ['accept*', 'diverge*', 'skip*', 'criteria*--record*'].map((command) => `Bash(*design-gate* ${command})`);

function mergeSettings(file: string): Step {
  const settings = existsSync(file) ? readCache(file, claudeSettings) : {};
  if (!settings)
    return {
      file,
      state: 'manual',
      todo: `It is not valid settings JSON. Mend it and run init again, or add:\n  ${JSON.stringify({ hooks: { Stop: [STOP_HOOK] }, permissions: { ask: ASK } })}`,
    };
  const { Stop: stop = [] } = settings.hooks ?? {};
  const { ask = [] } = settings.permissions ?? {};
  const hooked = /design-gate.* hook stop/.test(JSON.stringify(stop));
  if (hooked && ASK.every((rule) => ask.includes(rule))) return { file, state: 'unchanged' };
  const merged = {
    ...settings,
    hooks: { ...settings.hooks, Stop: hooked ? stop : [...stop, STOP_HOOK] },
    permissions: { ...settings.permissions, ask: [...new Set([...ask, ...ASK])] },
  };
  return writeSource(file, `${JSON.stringify(merged, null, 2)}\n`);
}

export function wireAgent({ root }: Project): Step[] {
  const folder = join(root, '.claude');
  return [
    mergeSettings(join(folder, 'settings.json')),
    createIfAbsent(
      join(folder, 'skills', 'visual-verify', 'SKILL.md'),
      readText(packageFile('templates', 'visual-verify.md')),
    ),
    createIfAbsent(join(folder, 'agents', 'visual-critic.md'), readText(packageFile('templates', 'visual-critic.md'))),
  ];
}
