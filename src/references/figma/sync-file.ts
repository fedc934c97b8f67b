import { existsSync, readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import * as z from 'zod';
import { decodeWithAlpha, isPng, sizeOfPng } from '../../image/png';
import { GateError, messageOf } from '../../model/errors';
import { area } from '../../model/geometry';
import {
  linkRecord,
  LAYER_DETAIL,
  storedLayers,
  syncRecord,
  type LinkRecord,
  type SyncRecord,
} from '../../model/stored';
import { discard, store, storeJson } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readCache, readText } from '../../project/read';
import { documentsOnly } from '../../wording/links';
import { checkPng, decoding } from '../image-file';
import { syncedFiles, syncStateFile } from '../paths';
import { TooMuchAtOnce, type FigmaClient } from './client';
import { layersOf } from './layers';
import { figmaNode, isTooDeep, type DesignNode } from './node';
import { linkRecordOf, valuesOf } from './values';

const SCALE = 2;
const BATCH = 100;
const DOWNLOADS = 6;
/** Above this, Figma scales an export down without saying so. */
const FIGMA_PIXEL_LIMIT = 32_000_000;

/** Nodes that are not in this version of the file, so that they cost no request again. */
const syncState = z.object({
  version: z.literal(1),
  fileVersion: z.string(),
  // The first release's `refused` also held sets and failed renders, and is not read.
  gone: z.array(z.string()).default([]),
});

export type NodeOutcome = { state: 'updated' | 'unchanged' } | { state: 'failed' | 'skipped'; why: string };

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

export type Cost = Record<'least' | 'most' | 'frames' | 'unseen', number>;

/** Brings the copies of some nodes of one Figma file up to date. Outcomes are reported as they happen, so a stop keeps them. */
export class FileSync {
  readonly outcomes = new Map<string, NodeOutcome>();
  private readonly gone: Set<string>;
  private readonly state: z.infer<typeof syncState> | undefined;

  constructor(
    private readonly project: Project,
    private readonly file: string,
    private readonly nodes: string[],
    private readonly force: boolean,
  ) {
    this.state = readCache(syncStateFile(project, file), syncState);
    this.gone = new Set(this.state?.gone);
  }

  recordOf(node: string): SyncRecord | undefined {
    const { image, record } = syncedFiles(this.project, { file: this.file, node });
    return existsSync(image) ? readCache(record, syncRecord) : undefined;
  }

  private storedLink(node: string): LinkRecord | undefined {
    return readCache(syncedFiles(this.project, { file: this.file, node }).link, linkRecord);
  }

  /** The frames that a link stands for, as far as an earlier sync has shown. */
  private knownFrames(node: string): string[] {
    return this.storedLink(node)?.variants.map((variant) => variant.node) ?? [node];
  }

  /** API requests, if the file has not changed and if it has. `unseen` links may turn out to be sets of many frames. */
  cost(): Cost {
    const batches = (nodes: string[]): number => Math.ceil(nodes.length / BATCH);
    const frames = [...new Set(this.nodes.flatMap((node) => this.knownFrames(node)))];
    const full = batches(this.nodes) + batches(frames);
    const lacking = frames.filter((node) => !this.versionHeld(node));
    const isHeld = this.nodes.every((node) => this.versionHeld(node));
    return {
      ...(isHeld ? { least: 1, most: 1 + full } : { least: batches(this.nodes) + batches(lacking), most: full }),
      frames: frames.length,
      unseen: this.nodes.filter((node) => !this.storedLink(node) && !this.recordOf(node) && !this.gone.has(node))
        .length,
    };
  }

  async run(client: FigmaClient): Promise<void> {
    let version = this.nodes.every((node) => this.versionHeld(node)) ? await client.version(this.file) : undefined;
    const documents = new Map<string, unknown>();
    const isCurrent = (node: string): boolean => !!version && this.versionHeld(node) === version;
    await inBatches(
      this.nodes.filter((node) => !isCurrent(node)),
      async (batch) => {
        const reply = await client.nodes(this.file, batch, version);
        version = reply.version;
        for (const node of batch) documents.set(node, reply.nodes[node]?.document);
      },
      this.fail,
    );
    if (!version) return;

    const frames = new Map<string, DesignNode>();
    for (const node of this.nodes.filter((id) => !this.outcomes.has(id)))
      if (!isCurrent(node))
        for (const frame of this.framesOf(node, documents.get(node), version)) frames.set(frame.id, frame);
    for (const node of frames.keys()) if (isCurrent(node)) frames.delete(node);
    await this.download(client, frames, version);
    for (const node of this.nodes) this.conclude(node);
  }

  /** Stores what a linked node is, and returns the frames to export for it. */
  private framesOf(node: string, given: unknown, fileVersion: string): DesignNode[] {
    if (!given) {
      this.gone.add(node);
      storeJson(this.project, syncStateFile(this.project, this.file), {
        version: 1,
        fileVersion,
        gone: [...this.gone],
      });
      return [];
    }
    this.gone.delete(node);
    const document = isTooDeep(given) ? undefined : figmaNode.safeParse(given).data;
    if (!document) {
      this.fail(node, `Figma's description of the node ${node} cannot be read. What was synced before is kept.`);
      return [];
    }
    const { link } = syncedFiles(this.project, { file: this.file, node });
    const record = linkRecordOf(document, fileVersion);
    if (record) storeJson(this.project, link, record);
    else if (existsSync(link)) discard(this.project, link);
    return record
      ? (document.children ?? [])
          .filter(({ id }) => record.variants.some((variant) => variant.node === id))
          .map((variant) => ({ ...variant, componentPropertyDefinitions: document.componentPropertyDefinitions }))
      : [{ ...document, id: node }];
  }

  private async download(client: FigmaClient, frames: Map<string, DesignNode>, fileVersion: string): Promise<void> {
    const limit = pLimit(DOWNLOADS);
    const fetchOne = async (node: string, url: string | null | undefined): Promise<void> => {
      const document = frames.get(node);
      // Figma also answers so when a render has failed, so it is asked again at the next sync.
      if (!url || !document)
        return this.fail(node, `Figma drew nothing for the node ${node}; it may be hidden. Show it, or sync again.`);
      await this.save(document, node, await client.download(url), fileVersion);
    };
    await inBatches(
      [...frames.keys()],
      async (batch) => {
        const urls = await client.imageUrls(this.file, batch, SCALE, fileVersion);
        await Promise.all(
          batch.map((node) =>
            limit(fetchOne, node, urls[node]).catch((error: unknown) => {
              if (!(error instanceof GateError)) throw error;
              this.fail(node, messageOf(error));
            }),
          ),
        );
      },
      this.fail,
    );
  }

  /** Gives an outcome to a node that needed no export, and to the variants of a set that did not. */
  private conclude(node: string): void {
    if (this.outcomes.has(node)) return;
    const record = this.storedLink(node);
    if (this.gone.has(node))
      this.fail(node, `the node ${node} is no longer in the file. Link to the frame that replaced it.`);
    else
      this.outcomes.set(
        node,
        record?.kind === 'page' ? { state: 'skipped', why: documentsOnly(record.name) } : { state: 'unchanged' },
      );
    for (const variant of record?.variants ?? [])
      if (!this.outcomes.has(variant.node)) this.outcomes.set(variant.node, { state: 'unchanged' });
  }

  private readonly fail = (node: string, why: string): void => void this.outcomes.set(node, { state: 'failed', why });

  /** The version of the file at which all that this node needs was stored. */
  private versionHeld(node: string): string | undefined {
    if (this.force) return undefined;
    if (this.state?.gone.includes(node)) return this.state.fileVersion;
    const link = this.storedLink(node);
    if (link)
      return link.variants.every((variant) => this.versionHeld(variant.node) === link.fileVersion)
        ? link.fileVersion
        : undefined;
    const layers = readCache(syncedFiles(this.project, { file: this.file, node }).layers, storedLayers);
    return (layers?.detail ?? 1) >= LAYER_DETAIL ? this.recordOf(node)?.fileVersion : undefined;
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
    const tree = layersOf(document);
    const layers = `${JSON.stringify({ version: 1, detail: LAYER_DETAIL, ...tree })}\n`;
    const sameLayers = existsSync(files.layers) && readText(files.layers) === layers;
    const record: SyncRecord = {
      version: 1,
      file: this.file,
      node,
      fileVersion,
      scale,
      width: size.width / scale,
      height: size.height / scale,
      syncedAt,
      values: valuesOf(tree.root),
    };
    // The record goes last: it is what marks the node as done.
    if (!same) store(this.project, files.image, png);
    if (!sameLayers) store(this.project, files.layers, layers);
    storeJson(this.project, files.record, record);
    this.outcomes.set(node, { state: same && sameLayers ? 'unchanged' : 'updated' });
  }
}
