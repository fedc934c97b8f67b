import { existsSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { BrowserKind } from '../../model/capture';
import { groupBy } from '../../model/group';
import { signOff } from '../../model/stored';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import { noBrowser } from '../../wording/errors/capture';
import { chromium } from './playwright';

const ON_PATH = [
  'chromium-headless-shell',
  'chrome-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome-stable',
  'google-chrome',
];

function playwrightsOwn(): string[] {
  const full = chromium.executablePath();
  // Playwright names only its full Chromium; its headless shell is installed beside that, and can be there alone.
  const [, cache, revision] = /^(.*)[\\/]chromium-(\d+)[\\/]/.exec(full) ?? [];
  const shells = cache
    ? globSync(`chromium_headless_shell-${revision}/*/{chrome-headless-shell,headless_shell}{,.exe}`, {
        cwd: cache,
        absolute: true,
      })
    : [];
  return [...shells, full];
}

function onMachine(): string[] {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  const folders = PATH.split(delimiter).filter(Boolean);
  return [
    ...ON_PATH.flatMap((name) => folders.map((folder) => join(folder, name))),
    ...['Chromium', 'Google Chrome'].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...[PROGRAMFILES, LOCALAPPDATA].flatMap((folder) =>
      folder ? [join(folder, 'Google', 'Chrome', 'Application', 'chrome.exe')] : [],
    ),
  ];
}

const kindOf = (executable: string): BrowserKind =>
  /headless.shell/i.test(basename(executable)) ? 'headless shell' : 'full';

/** Enough to outvote a few that were accepted elsewhere. */
const SAMPLED_BASELINES = 25;

/** The kind of browser that made most of the baselines, if they say. */
function kindOfBaselines({ baselines }: Pick<Project, 'baselines'>): BrowserKind | undefined {
  const records = (cwd: string): string[] => globSync('*.json', { cwd, absolute: true, ignore: ['*.styles.json'] });
  const own = records(join(baselines, process.platform));
  const kinds = (own.length ? own : records(baselines))
    .slice(0, SAMPLED_BASELINES)
    .flatMap((file) => readCache(file, signOff)?.browserKind ?? []);
  return [...groupBy(kinds, (kind) => [kind]).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

export function findBrowser(project: Pick<Project, 'root' | 'config' | 'baselines'>): string {
  const chosen = process.env.DESIGN_GATE_BROWSER || project.config.browser;
  const choices = chosen
    ? [resolve(project.root, chosen), ...onMachine().filter((path) => basename(path) === chosen)]
    : [...playwrightsOwn(), ...onMachine()];
  const found = choices.filter((path) => existsSync(path));
  const wanted = !chosen && new Set(found.map(kindOf)).size > 1 && kindOfBaselines(project);
  const best = found.find((path) => kindOf(path) === wanted) ?? found[0];
  if (best) return best;
  throw noBrowser(chosen);
}
