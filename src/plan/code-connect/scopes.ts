import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { firstLine } from '../../model/errors';
import { isInside } from '../../project/bounds';
import { posixPath, type Project } from '../../project/project';
import type { Problem, Scope } from './connections';
import type { Modules } from './modules';

const CONNECT_FILE = /\.figma(\.template)?\.[cm]?[jt]sx?$|\.figma\.batch\.json$/;

const globs = z.array(z.string()).optional();
const settings = z.object({
  codeConnect: z
    .object({ include: globs, exclude: globs, documentUrlSubstitutions: z.record(z.string(), z.string()).default({}) })
    .prefault({}),
});

interface Config extends Scope {
  /** The folder that the file itself is in. */
  home: string;
  includes?(file: string): boolean;
  excludes?(file: string): boolean;
  problem?: Problem;
}

function readConfig(project: Project, modules: Modules, file: string): Config {
  const home = posix.dirname(file);
  const config = { modules, home, folder: home, substitutions: {} };
  let own: z.infer<typeof settings>['codeConnect'];
  try {
    own = settings.parse(JSON.parse(modules.textOf(file))).codeConnect;
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, ' ') : firstLine(error);
    return { ...config, problem: { file, line: 1, text: `it cannot be read (${why})`, isDamage: true } };
  }
  const matcher = (folder: string, patterns: string[] = []): Config['includes'] => {
    const matches = patterns.length
      ? picomatch(
          patterns.map((one) => posix.normalize(one)),
          { dot: true },
        )
      : undefined;
    return matches && ((path) => matches(posixPath(join(project.root, folder), join(project.root, path))));
  };
  // The globs are from wherever `figma connect` is run: the config's folder, or one above it.
  const depth = posixPath(project.repository, join(project.root, home)).split('/').filter(Boolean).length;
  const folders = Array.from({ length: depth + 1 }, (_, up) => posix.join(home, '../'.repeat(up)));
  const found = folders.find((folder) => modules.files.some(matcher(folder, own.include) ?? (() => true)));
  const folder = found ?? home;
  return {
    ...config,
    folder,
    substitutions: own.documentUrlSubstitutions,
    includes: matcher(folder, own.include),
    excludes: matcher(folder, own.exclude),
    problem: found ? undefined : { file, line: 1, text: 'its "include" matches no file' },
  };
}

/** The files that hold connections, each with the settings of its figma.config.json, and what is wrong with those. */
export function findConnectFiles(
  project: Project,
  modules: Modules,
): { files: Map<string, Scope & Pick<Config, 'problem'>>; problems: Problem[] } {
  const depthOf = (file: string): number => join(project.root, file).length;
  const configs = modules.files
    .filter((file) => posix.basename(file) === 'figma.config.json')
    .sort((a, b) => depthOf(b) - depthOf(a))
    .map((file) => readConfig(project, modules, file));
  const candidates = modules.files.filter((file) =>
    (configs.length ? /\.([cm]?[jt]sx?|json)$/ : CONNECT_FILE).test(file),
  );
  const files = candidates.flatMap((file): [string, Config][] => {
    const around = configs.filter(({ home }) => isInside(join(project.root, home), join(project.root, file)));
    const config = [...around, ...configs].find((one) => (one.includes ? one.includes(file) : around.includes(one)));
    if (config ? config.excludes?.(file) : around.length) return [];
    const mayBeAny = config?.includes ?? config?.problem;
    const connects =
      CONNECT_FILE.test(file) || (mayBeAny && /figma\.connect\(|^\/\/\s*url=/m.test(modules.textOf(file)));
    return connects ? [[file, config ?? { modules, home: '.', folder: '.', substitutions: {} }]] : [];
  });
  return { files: new Map(files), problems: configs.flatMap(({ problem }) => problem ?? []) };
}
