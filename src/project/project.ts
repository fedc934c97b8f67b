import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import * as find from 'empathic/find';
import { configSchema, type Config } from '../model/config';
import { GateError } from '../model/errors';
import { parseInput } from '../wording/parse-input';
import { parseJson, readTypedFile } from './read';

export interface Project {
  root: string;
  /** Reads stay inside this folder. */
  repository: string;
  configFile: string;
  config: Config;
  references: string;
  baselines: string;
  output: string;
  /** Holds one folder for each rung. */
  images: string;
  verdictFile: string;
  /** The config is in .claude/, which moves the outputs. */
  agentLayout: boolean;
}

export interface ProjectOptions {
  cwd?: string;
  config?: string;
  output?: string;
}

export const CONFIG_NAMES = ['design-gate.json', join('.claude', 'design-gate.json')];

/** Finds the project's folders, and gives it the default config in place of its own. */
export function locateProject(options: ProjectOptions): Project {
  const cwd = options.cwd ?? process.cwd();
  const configFile = options.config ? resolve(cwd, options.config) : find.any(CONFIG_NAMES, { cwd });
  if (!configFile)
    throw new GateError(
      'no-config',
      `no design-gate.json in ${cwd} or above it. To make one, run \`design-gate init\`.`,
    );
  if (!existsSync(configFile))
    throw new GateError('no-config', `${configFile} does not exist. Check --config, or run \`design-gate init\`.`);

  const agentLayout = basename(dirname(configFile)) === '.claude';
  const root = realPath(agentLayout ? dirname(dirname(configFile)) : dirname(configFile));
  const git = find.up('.git', { cwd: root });
  const chosen = options.output && realPath(resolve(cwd, options.output));
  const usual = !agentLayout || chosen;
  const output = chosen || join(root, agentLayout ? 'swarm-report' : '.design-gate');
  return {
    root,
    repository: git ? dirname(git) : root,
    configFile,
    config: configSchema.parse({}),
    references: join(root, 'design-ref'),
    baselines: join(root, 'design-ref', 'baselines'),
    output,
    images: join(output, usual ? 'rungs' : 'visual'),
    verdictFile: usual ? join(output, 'verdict.json') : join(root, '.claude', 'sessions', 'latest.visual-verdict.json'),
    agentLayout,
  };
}

export function openProject(options: ProjectOptions = {}): Project {
  const project = locateProject(options);
  const file = project.configFile;
  const written = parseJson(readTypedFile(file), file, 'bad-config');
  return { ...project, config: parseInput(configSchema, written, 'bad-config', file) };
}

/** Follows links in the part of the path that exists. */
export const realPath = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));

export const posixPath = (from: string, to: string): string => relative(from, to).split(sep).join('/');
