import { existsSync, readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import * as z from 'zod';
import { decodeWithAlpha, isPng, sizeOfPng } from '../../image/png';
import { GateError, messageOf } from '../../model/errors';
import { area } from '../../model/geometry';
import { syncRecord, type SyncRecord } from '../../model/stored';
import { store, storeJson } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import { checkPng, decoding } from '../image-file';
import { syncedFiles, syncStateFile } from '../paths';
import { TooMuchAtOnce, type DesignNode, type FigmaClient } from './client';
import { valuesOf, whyNotADesign } from './values';

const SCALE = 2;
const BATCH = 100;
const DOWNLOADS = 6;
/** Above this, Figma scales an export down without saying so. */
const FIGMA_PIXEL_LIMIT = 32_000_000;

/** Nodes that have no export in this version of the file, so that they cost no request again. */
const syncState = z.object({
  version: z.literal(1),
  fileVersion: z.string(),
  refused: z.record(z.string(), z.string()),
});

export type NodeOutcome = { state: 'updated' | 'unchanged' } | { state: 'failed'; why: string };

/** Sends `ids` in batches, and halves a batch that Figma gives up on. */
async function inBatches(
  ids: string[],
  send: (batch: string[]) => Promise<void>,
  giveUp: (id: string, why: string) => void,
  size = BATCH,
): Promise<void> {
  for (let from = 0; from < ids.length; from += size) {
    const batch = ids.slice(from, from + size);
    try {
      await send(batch);
    } catch (error) {
      if (!(error instanceof TooMuchAtOnce)) throw error;
      if (batch.length > 1) await inBatches(batch, send, giveUp, Math.ceil(batch.length / 2));
      else for (const id of batch) giveUp(id, error.message);
    }
  }
}

/** Brings the copies of some nodes of one Figma file up to date. Outcomes are reported as they happen, so a stop keeps them. */
export class FileSync {
  readonly outcomes = new Map<string, NodeOutcome>();
  private readonly state: z.infer<typeof syncState> | undefined;

  constructor(
    private readonly project: Project,
    private readonly file: string,
    private readonly nodes: string[],
    private readonly force: boolean,
  ) {
    this.state = readCache(syncStateFile(project, file), syncState);
  }

  recordOf(node: string): SyncRecord | undefined {
    const { image, record } = syncedFiles(this.project, { file: this.file, node });
    return existsSync(image) ? readCache(record, syncRecord) : undefined;
  }

  /** API requests, if the file has not changed and if it has. */
  cost(): { least: number; most: number } {
    const full = 2 * Math.ceil(this.nodes.length / BATCH);
    const lacking = this.nodes.filter((node) => !this.versionHeld(node)).length;
    return lacking ? { least: full / 2 + Math.ceil(lacking / BATCH), most: full } : { least: 1, most: 1 + full };
  }

  async run(client: FigmaClient): Promise<void> {
    let version = this.nodes.every((node) => this.versionHeld(node)) ? await client.version(this.file) : undefined;
    const documents = new Map<string, DesignNode | undefined>();
    const outdated = (): string[] =>
      this.nodes.filter((node) => !this.outcomes.has(node) && (!version || this.versionHeld(node) !== version));
    await inBatches(
      outdated(),
      async (batch) => {
        const reply = await client.nodes(this.file, batch, version);
        version = reply.version;
        for (const node of batch) documents.set(node, reply.nodes[node]?.document);
      },
      this.fail,
    );
    if (!version) return;
    const fileVersion = version;

    const stale = new Set(outdated());
    const refused = this.state?.fileVersion === fileVersion && !this.force ? { ...this.state.refused } : {};
    const refuse = (node: string, why: string): void => {
      refused[node] = why;
      this.fail(node, why);
      storeJson(this.project, syncStateFile(this.project, this.file), { version: 1, fileVersion, refused });
    };
    for (const node of this.nodes.filter((id) => !this.outcomes.has(id))) {
      const document = documents.get(node);
      const why = !stale.has(node)
        ? refused[node]
        : document
          ? whyNotADesign(this.file, document)
          : `the node ${node} is no longer in the file. Link to the frame that replaced it.`;
      if (why) refuse(node, why);
      else if (!stale.has(node)) this.outcomes.set(node, { state: 'unchanged' });
    }

    const limit = pLimit(DOWNLOADS);
    await inBatches(
      outdated(),
      async (batch) => {
        const urls = await client.imageUrls(this.file, batch, SCALE, fileVersion);
        await Promise.all(
          batch.map((node) =>
            limit(async () => {
              const [url, document] = [urls[node], documents.get(node)];
              if (!url || !document)
                return refuse(
                  node,
                  `the node ${node} has nothing to draw; it may be hidden. Show it, or link to another.`,
                );
              await this.save(document, node, await client.download(url), fileVersion);
            }).catch((error: unknown) => {
              if (!(error instanceof GateError)) throw error;
              this.fail(node, messageOf(error));
            }),
          ),
        );
      },
      this.fail,
    );
  }

  private readonly fail = (node: string, why: string): void => void this.outcomes.set(node, { state: 'failed', why });

  private versionHeld(node: string): string | undefined {
    if (this.force) return undefined;
    return this.state?.refused[node] ? this.state.fileVersion : this.recordOf(node)?.fileVersion;
  }

  private async save(document: DesignNode, node: string, png: Buffer, fileVersion: string): Promise<void> {
    const files = syncedFiles(this.project, { file: this.file, node });
    const pixels = await decoding('its export', decodeWithAlpha(checkPng(png, 'its export')));
    const size = sizeOfPng(png);
    const before = existsSync(files.image) ? readFileSync(files.image) : undefined;
    const same =
      !!before &&
      isPng(before) &&
      sizeOfPng(before).width === size.width &&
      pixels.equals(await decodeWithAlpha(before).catch(() => Buffer.alloc(0)));

    const drawn = document.absoluteRenderBounds ?? document.absoluteBoundingBox;
    const scale =
      drawn && area(drawn) * SCALE ** 2 > FIGMA_PIXEL_LIMIT ? Math.min(SCALE, size.width / drawn.width) : SCALE;
    const syncedAt = (same && this.recordOf(node)?.syncedAt) || new Date().toISOString();
    const record: SyncRecord = {
      version: 1,
      file: this.file,
      node,
      fileVersion,
      scale,
      width: size.width / scale,
      height: size.height / scale,
      syncedAt,
      values: valuesOf(document),
    };
    // The record goes last: it is what marks the node as done.
    if (!same) store(this.project, files.image, png);
    storeJson(this.project, files.record, record);
    this.outcomes.set(node, { state: same ? 'unchanged' : 'updated' });
  }
}
