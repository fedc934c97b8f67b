import { existsSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Project } from '../../project/project';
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

export function findBrowser({ root, config }: Pick<Project, 'root' | 'config'>): string {
  const chosen = process.env.DESIGN_GATE_BROWSER || config.browser;
  const choices = chosen
    ? [resolve(root, chosen), ...onMachine().filter((path) => basename(path) === chosen)]
    : [...playwrightsOwn(), ...onMachine()];
  const found = choices.find((path) => existsSync(path));
  if (found) return found;
  throw noBrowser(chosen);
}
