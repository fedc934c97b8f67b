import { existsSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import type { Renderer } from '../../capture/browser/launch';
import { baseImage } from '../../model/base';
import type { Screenshot } from '../../model/capture';
import type { Config } from '../../model/config';
import { captureRecordOf, storedStyles } from '../../model/stored';
import { digest, fileNameOf } from '../../project/names';
import { buildId } from '../../project/package-files';
import { readCache } from '../../project/read';
import { writeWhole } from '../../project/write-whole';
import { imageHash } from '../../references/accepted';
import type { Counterpart } from '../../references/find';

const FONT_FOLDERS = {
  linux: ['/usr/share/fonts', '/usr/local/share/fonts', '/etc/fonts', '~/.fonts', '~/.local/share/fonts'],
  darwin: ['/System/Library/Fonts', '/Library/Fonts', '~/Library/Fonts'],
  win32: ['C:/Windows/Fonts', '~/AppData/Local/Microsoft/Windows/Fonts'],
};

const stored = baseImage.extend({ file: z.string() });
const plan = z.array(z.string());

/** All that can change the captures of one build. */
export function captureKey({ version, kind, system }: Renderer, config: Config): unknown[] {
  const { locale, timeZone, now, network, timeout, rungs } = config;
  const fonts = FONT_FOLDERS[system].map((folder) => globSync('**', { cwd: folder.replace('~', homedir()) }).sort());
  return [buildId(), version, kind, system, fonts, locale, timeZone, now, network, timeout, rungs];
}

/** The captures of one base. Only sound ones are kept, and each is whole or absent. */
export class CaptureStore {
  constructor(private readonly folder: string) {}

  private file(id: string, ending: string): string {
    return join(this.folder, `${fileNameOf(id)}${ending}`);
  }

  /** The ids of a unit's rungs. */
  readPlan(unit: string): string[] | undefined {
    return readCache(this.file(unit, '@rungs.json'), plan);
  }

  savePlan(unit: string, ids: string[]): void {
    writeWhole(this.file(unit, '@rungs.json'), JSON.stringify(ids), false);
  }

  has(id: string): boolean {
    return existsSync(this.file(id, '.json'));
  }

  read(id: string): Counterpart['image'] {
    const [found, image] = [readCache(this.file(id, '.json'), stored), this.file(id, '.png')];
    const png = found && existsSync(image) ? readFileSync(image) : undefined;
    if (!found || !png || digest(png) !== found.file) return undefined;
    const { file: _file, ...known } = found;
    return { ...known, png, readElements: () => readCache(this.file(id, '.styles.json'), storedStyles)?.elements };
  }

  async save(id: string, shot: Screenshot): Promise<void> {
    const { png, facts } = shot;
    const [hash, at] = [await imageHash(shot), new Date().toISOString()];
    writeWhole(this.file(id, '.png'), png, false);
    writeWhole(this.file(id, '.styles.json'), JSON.stringify({ version: 1, elements: facts.elements }), false);
    const record = { hash, at, record: captureRecordOf(facts), file: digest(png) };
    writeWhole(this.file(id, '.json'), JSON.stringify(record), false);
  }

  remove(id: string): void {
    rmSync(this.file(id, '.json'), { force: true });
  }
}
