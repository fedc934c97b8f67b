import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { jsonFile } from '../../model/json';
import { CONFIG_NAMES, openProject, posixPath, type Project } from '../../project/project';
import { readText } from '../../project/read';
import { wireAgent } from './agent';
import { wireGitHub } from './github';
import { createIfAbsent, inEndingsOf, PACKAGE, writeSource, type Step } from './step';
import { wireStorybook } from './storybook';
import { findWiring } from './wiring';

const NEW_CONFIG = jsonFile({ $schema: `./node_modules/${PACKAGE}/schema.json`, version: 1 });

function ignoreOutput({ root, output, verdictFile, agentLayout }: Project): Step {
  const file = join(root, '.gitignore');
  const before = existsSync(file) ? readText(file) : undefined;
  const listed = before?.split('\n').map((line) => line.trim().replace(/^\/|\/$/g, '')) ?? [];
  const entries = [`${posixPath(root, output)}/`, ...(agentLayout ? [posixPath(root, verdictFile)] : [])].filter(
    (entry) => !listed.includes(entry.replace(/\/$/, '')),
  );
  if (!entries.length) return { file, state: 'unchanged' };
  appendFileSync(
    file,
    inEndingsOf(before ?? '', `${before && !before.endsWith('\n') ? '\n' : ''}${entries.join('\n')}\n`),
  );
  return { file, state: before === undefined ? 'created' : 'updated' };
}

function withBase(step: Step, against: string): Step {
  if (openProject({ config: step.file }).config.against === against) return step;
  const before = readText(step.file);
  const text = JSON.stringify({ ...(JSON.parse(before) as object), against }, null, /^[ \t]+/m.exec(before)?.[0] ?? 2);
  const written = writeSource(step.file, inEndingsOf(before, `${text}\n`));
  return step.state === 'created' ? step : written;
}

/** Sets the gate up in `folder`. It asks nothing, and a second run changes nothing. */
export async function init(
  folder: string,
  options: { agent?: boolean; config?: string; ci?: 'github'; renew?: boolean; against?: string },
): Promise<Step[]> {
  const known = CONFIG_NAMES.map((name) => join(folder, name));
  const found = createIfAbsent(
    options.config ?? known.find((file) => existsSync(file)) ?? join(folder, 'design-gate.json'),
    NEW_CONFIG,
  );
  const config = options.against ? withBase(found, options.against) : found;
  const project = openProject({ config: config.file });
  const hasStorybook = existsSync(findWiring(project).configDir);
  const wired = hasStorybook ? await wireStorybook(project) : [];
  // The config is listed once, by what says the most of it.
  const edited = wired.find(({ file, state }) => file === project.configFile && state !== 'manual');
  return [
    config.state === 'unchanged' ? (edited ?? config) : config,
    ...wired.filter((step) => step !== edited),
    ignoreOutput(project),
    ...(options.ci ? wireGitHub(project, options.renew) : []),
    ...(options.agent ? wireAgent(project) : []),
  ];
}
