import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright';

/** The path of a Chromium that is not the headless shell, if this machine has one. */
export const fullChromium = () =>
  [
    chromium.executablePath(),
    ...process.env.PATH.split(delimiter).flatMap((folder) =>
      ['chromium', 'google-chrome'].map((name) => join(folder, name)),
    ),
  ].find((file) => existsSync(file));
