import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { jsonFile } from '../../model/json';
import { posixPath, realPath, type Project } from '../../project/project';
import { readCache, readText } from '../../project/read';
import { shellWord } from '../../wording/words';
import { createIfAbsent, inEndingsOf, PACKAGE, writeSource, type Step } from './step';
import { fromTemplate } from './template';

const claudeSettings = z.looseObject({
  hooks: z.looseObject({ Stop: z.array(z.unknown()).optional() }).optional(),
  permissions: z.looseObject({ ask: z.array(z.string()).optional() }).optional(),
});

/** Through node, because npx adds its own start-up time and can print to the hook's output. */
const STOP_COMMAND = `node "$CLAUDE_PROJECT_DIR/node_modules/${PACKAGE}/dist/cli.js" hook stop`;

/** Decisions that are a person's to make, however the command is started. */
const ASK = ['accept*', 'diverge*', 'skip*', 'criteria*--record*'].flatMap((command) =>
  ['Bash', 'PowerShell'].map((tool) => `${tool}(*design-gate* ${command})`),
);

function mergeSettings(file: string, config: string): Step {
  const command = `${STOP_COMMAND} --config ${shellWord(config)}`;
  const hook = { hooks: [{ type: 'command', command, timeout: 30 }] };
  const settings = existsSync(file) ? readCache(file, claudeSettings) : {};
  if (!settings)
    return {
      file,
      state: 'manual',
      todo: `It is not valid settings JSON. Mend it and run init again, or add:\n  ${JSON.stringify({ hooks: { Stop: [hook] }, permissions: { ask: ASK } })}`,
    };
  const written = JSON.stringify(settings.hooks?.Stop ?? []);
  // An earlier release wrote the command without its config.
  const updated = written.replace(JSON.stringify(STOP_COMMAND), () => JSON.stringify(command));
  const stop = JSON.parse(updated) as unknown[];
  const { ask = [] } = settings.permissions ?? {};
  const hooked = /design-gate.* hook stop/.test(updated);
  if (hooked && updated === written && ASK.every((rule) => ask.includes(rule))) return { file, state: 'unchanged' };
  const merged = {
    ...settings,
    hooks: { ...settings.hooks, Stop: hooked ? stop : [...stop, hook] },
    permissions: { ...settings.permissions, ask: [...new Set([...ask, ...ASK])] },
  };
  return writeSource(file, jsonFile(merged));
}

/** The file that most coding agents read. What it holds is kept. */
function addSection(project: Project): Step {
  const file = join(project.root, 'AGENTS.md');
  const before = existsSync(file) ? readText(file) : '';
  if (/^#+ Design gate\s*$/im.test(before)) return { file, state: 'unchanged' };
  const section = fromTemplate(project, 'agents-section.md');
  return writeSource(file, before.trim() ? before.trimEnd() + inEndingsOf(before, `\n\n${section}`) : section);
}

export function wireAgent(project: Project): Step[] {
  const { root, repository, configFile } = project;
  const folder = join(root, '.claude');
  return [
    addSection(project),
    mergeSettings(join(folder, 'settings.json'), posixPath(repository, realPath(configFile))),
    createIfAbsent(join(folder, 'skills', 'visual-verify', 'SKILL.md'), fromTemplate(project, 'visual-verify.md')),
    createIfAbsent(join(folder, 'agents', 'visual-critic.md'), fromTemplate(project, 'visual-critic.md')),
  ];
}
