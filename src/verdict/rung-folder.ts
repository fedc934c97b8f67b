import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { counterpart, type StoredCounterpart } from '../model/base';
import { isFramed, storedCapture, type Screenshot, type StoredCapture } from '../model/capture';
import { GateError } from '../model/errors';
import { listing, type Listing } from '../model/known';
import type { Rung } from '../model/rung';
import type { Note, RungResult } from '../model/verdict';
import { discard, store } from '../project/bounds';
import { digest, fileNameOf } from '../project/names';
import { posixPath, type Project } from '../project/project';
import { readCache } from '../project/read';
import { withoutSecrets } from '../wording/secrets';

const IMAGES = ['candidate', 'reference', 'diff', 'earlier'] as const;
const personalNotes = z.object({ hash: z.string(), notes: z.array(z.string()) });

/** A rung's last sound capture. */
export interface Captured {
  rung: Rung;
  at: string;
  shot: Screenshot;
  alternate?: Screenshot;
}

/** The output files of one rung. */
export class RungFolder {
  readonly path: string;

  constructor(
    private readonly project: Project,
    private readonly id: string,
    images = project.images,
  ) {
    this.path = join(images, fileNameOf(id));
  }

  file(name: string): string {
    return join(this.path, name);
  }

  /** Writes the images that there are and removes the others, so that an old diff never sits beside a new capture. */
  saveImages(images: Partial<Record<(typeof IMAGES)[number], Buffer>>): RungResult['images'] {
    const paths: RungResult['images'] = {};
    for (const name of IMAGES) {
      const [file, png] = [this.file(`${name}.png`), images[name]];
      if (png) paths[name] = this.addImage(name, png);
      else if (existsSync(file)) discard(this.project, file);
    }
    return paths;
  }

  /** Adds one image to those that are there, and returns its path. */
  addImage(name: (typeof IMAGES)[number], png: Buffer): string {
    store(this.project, this.file(`${name}.png`), png);
    return posixPath(this.project.output, this.file(`${name}.png`));
  }

  read(name: string): Buffer | undefined {
    return existsSync(this.file(name)) ? readFileSync(this.file(name)) : undefined;
  }

  saveCapture({ rung, at, shot, alternate }: Captured): void {
    const images = { 'behind.png': shot.behind ?? alternate?.behind, 'alternate.png': alternate?.png };
    for (const [name, png] of Object.entries(images))
      if (png) store(this.project, this.file(name), png);
      else if (existsSync(this.file(name))) discard(this.project, this.file(name));
    const stored = ({ png, facts }: Screenshot): NonNullable<StoredCapture['alternate']> => ({
      hash: digest(png),
      facts: withoutSecrets(facts),
    });
    const capture: StoredCapture = { version: 1, rung, at, ...stored(shot), alternate: alternate && stored(alternate) };
    store(this.project, this.file('capture.json'), JSON.stringify(capture));
  }

  /** Its image is the rung's reference. */
  saveCounterpart(found: StoredCounterpart): void {
    store(this.project, this.file('base.json'), JSON.stringify(counterpart.parse(found)));
  }

  readCounterpart(): StoredCounterpart & { image?: { png: Buffer } } {
    const [stored, file] = [readCache(this.file('base.json'), counterpart), this.file('reference.png')];
    if (!stored || (stored.image && !existsSync(file))) throw this.gone();
    return { ...stored, image: stored.image && { ...stored.image, png: readFileSync(file) } };
  }

  private gone(): GateError {
    return new GateError('no-capture', `the capture of ${this.id} is gone or has been replaced. Run it again first.`);
  }

  saveListing(found: Listing): void {
    store(this.project, this.file('differences.json'), JSON.stringify(found));
  }

  /** What differed when the rung last differed from its reference. */
  readListing(): Listing | undefined {
    return readCache(this.file('differences.json'), listing);
  }

  /** Whether the files of `result` are still as it left them. */
  holds({ images, capture }: RungResult): boolean {
    const present =
      existsSync(this.file('capture.json')) &&
      Object.keys(images).every((name) => existsSync(this.file(`${name}.png`)));
    return present && !!images.candidate && digest(readFileSync(this.file('candidate.png'))) === capture?.hash;
  }

  /** The rung as it was planned for its last sound capture. */
  readPlan(): Rung | undefined {
    return readCache(this.file('capture.json'), storedCapture.pick({ rung: true }))?.rung;
  }

  /** The capture that `result` was made from. */
  readCapture(result: RungResult): Captured {
    const stored = this.holds(result) ? readCache(this.file('capture.json'), storedCapture) : undefined;
    if (!stored || stored.rung.id !== result.id || stored.hash !== result.capture?.hash) throw this.gone();
    const shotOf = (name: string, { hash, facts }: NonNullable<StoredCapture['alternate']>): Screenshot => {
      const png = this.read(name);
      if (!png || digest(png) !== hash) throw this.gone();
      return { png, facts, behind: isFramed({ facts }) ? this.read('behind.png') : undefined };
    };
    const { rung, at, alternate } = stored;
    return {
      rung,
      at,
      shot: shotOf('candidate.png', stored),
      alternate: alternate && shotOf('alternate.png', alternate),
    };
  }

  /** A person's notes last as long as the image that they are about. */
  readNotes(hash: string): Note[] {
    const stored = readCache(this.file('notes.json'), personalNotes);
    return stored?.hash === hash ? stored.notes.map((text) => ({ text, by: 'person' })) : [];
  }

  addNote(hash: string, text: string): void {
    store(
      this.project,
      this.file('notes.json'),
      JSON.stringify({ hash, notes: [...this.readNotes(hash).map((note) => note.text), text] }),
    );
  }
}
