import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import type { ChangedDesign } from '../../model/design-change';
import { GateError, messageOf } from '../../model/errors';
import { jsonFile } from '../../model/json';
import { linkRecord, type LinkRecord, type SyncRecord } from '../../model/stored';
import { discard, store } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readCache, readText } from '../../project/read';
import { syncedFiles } from '../../project/synced';
import type { Edit } from '../../project/transaction';
import { CANNOT_LIST_KIT, documentsOnly } from '../../wording/links';
import { syncStateFile } from '../paths';
import { TooMuchAtOnce, type FigmaClient } from './client';
import { figmaNode, isTooDeep, type DesignNode } from './node';
import { readSyncState, type SyncState } from './sync-state';
import { readSyncedLayers, readSyncRecord, replacementOf, SCALE } from './synced-frame';
import { linkRecordOf, liveIdOf } from './values';

const BATCH = 100;
const DOWNLOADS = 6;

export interface SyncMode {
  /** Export again even if the file has not changed. */
  force?: boolean;
  /** Find what has changed, and write nothing. */
  check?: boolean;
  onNotice(text: string): void;
}

/** A frame to export. `node` is the id that it is stored under. */
/** A design that has changed. `of` is the node of a variant's set. */
type Changed = Omit<ChangedDesign, 'stories'> & { of?: string };

interface Frame extends Omit<Changed, 'changes'> {
  node: string;
  document: DesignNode;
}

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
  /** By the id that each is stored under. */
  readonly changed = new Map<string, Changed>();
  private readonly gone: Set<string>;
  private readonly unchanged = new Map<string, string>();
  private readonly state: SyncState | undefined;

  constructor(
    private readonly project: Project,
    private readonly file: string,
    private readonly nodes: string[],
    private readonly mode: SyncMode,
  ) {
    this.state = readSyncState(project, file);
    this.gone = new Set(this.state?.gone);
  }

  recordOf(node: string): SyncRecord | undefined {
    return readSyncRecord(this.project, { file: this.file, node });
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
    // One more lists the file's published components.
    const full = batches(this.nodes) + batches(frames) + 1;
    const lacking = frames.filter((node) => !this.versionHeld(node));
    const isHeld = this.nodes.every((node) => this.versionHeld(node));
    return {
      ...(isHeld
        ? { least: 1, most: 1 + full }
        : { least: batches(this.nodes) + batches(lacking) + Number(this.state?.published === undefined), most: full }),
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

    const frames = new Map<string, Frame>();
    for (const node of this.nodes.filter((id) => !this.outcomes.has(id)))
      if (!isCurrent(node))
        for (const frame of this.framesOf(node, documents.get(node), version)) frames.set(frame.node, frame);
    for (const node of frames.keys()) if (isCurrent(node)) frames.delete(node);
    let published = this.state?.published;
    try {
      await this.download(client, frames, version);
      const isListed = published !== undefined && this.state?.fileVersion === version && !this.mode.force;
      if (documents.size && !isListed && !this.mode.check) published = await this.listPublished(client);
    } finally {
      this.saveState(version, published);
    }
    for (const node of this.nodes) this.conclude(node);
  }

  private write(edits: Edit[]): void {
    for (const [file, content] of this.mode.check ? [] : edits) {
      if (content !== undefined) store(this.project, file, content);
      else if (existsSync(file)) discard(this.project, file);
    }
  }

  private saveState(fileVersion: string, published: SyncState['published']): void {
    const earlier = this.state?.fileVersion === fileVersion ? Object.entries(this.state.unchanged) : [];
    const unchanged = Object.fromEntries([...earlier, ...this.unchanged].sort(([a], [b]) => (a < b ? -1 : 1)));
    const file = syncStateFile(this.project, this.file);
    const content = jsonFile({ version: 1, fileVersion, gone: [...this.gone], unchanged, published });
    if (!existsSync(file) || readText(file) !== content) this.write([[file, content]]);
  }

  /** Nothing depends on this list, so no fault in getting it ends a sync. */
  private async listPublished(client: FigmaClient): Promise<SyncState['published']> {
    try {
      return await client.published(this.file);
    } catch (error) {
      if (!(error instanceof GateError)) throw error;
      if (error.code !== 'figma-token' && error.cause !== 403) return this.state?.published;
      if (this.state?.published !== null) this.mode.onNotice(CANNOT_LIST_KIT);
      return null;
    }
  }

  /** Stores what a linked node is, and returns the frames to export for it. */
  private framesOf(node: string, given: unknown, fileVersion: string): Frame[] {
    const before = this.storedLink(node);
    if (!given) {
      const component = before?.name ?? this.recordOf(node)?.values.name;
      if (component && !this.gone.has(node)) this.changed.set(node, { component, changes: [{ kind: 'gone' }] });
      this.gone.add(node);
      return [];
    }
    this.gone.delete(node);
    const document = isTooDeep(given) ? undefined : figmaNode.safeParse(given).data;
    if (!document) {
      this.fail(node, `Figma's description of the node ${node} cannot be read. What was synced before is kept.`);
      return [];
    }
    const record = linkRecordOf(document, fileVersion, before);
    const isSame =
      before &&
      jsonFile(linkRecord.parse({ ...before, ...record, fileVersion: before.fileVersion })) === jsonFile(before);
    if (record && isSame) this.unchanged.set(node, before.fileVersion);
    else this.write([[syncedFiles(this.project, { file: this.file, node }).link, record && jsonFile(record)]]);
    if (!record) return [{ node, component: document.name, document: { ...document, id: node } }];

    const component = record.name;
    for (const old of before?.variants ?? [])
      if (!record.variants.some((one) => one.node === old.node))
        this.changed.set(old.node, { component, of: node, variant: old.name, changes: [{ kind: 'gone' }] });
    const { children = [], componentPropertyDefinitions } = document;
    const byId = new Map(children.map((child) => [child.id, child]));
    return record.variants.flatMap((variant) => {
      const child = byId.get(liveIdOf(variant));
      const own = { node: variant.node, component, of: node, variant: variant.name };
      return child ? [{ ...own, document: { ...child, componentPropertyDefinitions } }] : [];
    });
  }

  private async download(client: FigmaClient, frames: Map<string, Frame>, fileVersion: string): Promise<void> {
    const limit = pLimit(DOWNLOADS);
    const fetchOne = async (frame: Frame, url: string | null | undefined): Promise<void> => {
      const { node } = frame;
      // Figma also answers so when a render has failed, so it is asked again at the next sync.
      if (!url)
        return this.fail(node, `Figma drew nothing for the node ${node}; it may be hidden. Show it, or sync again.`);
      await this.save(frame, await client.download(url), fileVersion);
    };
    await inBatches(
      [...frames.keys()],
      async (nodes) => {
        const batch = nodes.flatMap((node) => frames.get(node) ?? []);
        const ids = [...new Set(batch.map(({ document }) => document.id))];
        const urls = await client.imageUrls(this.file, ids, SCALE, fileVersion);
        await Promise.all(
          batch.map((frame) =>
            limit(fetchOne, frame, urls[frame.document.id]).catch((error: unknown) => {
              if (!(error instanceof GateError)) throw error;
              this.fail(frame.node, messageOf(error));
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
    const { state } = this;
    if (this.mode.force) return undefined;
    if (state?.gone.includes(node)) return state.fileVersion;
    const link = this.storedLink(node);
    const stored = link ?? (readSyncedLayers(this.project, { file: this.file, node }) && this.recordOf(node));
    const held = stored && state?.unchanged[node] === stored.fileVersion ? state.fileVersion : stored?.fileVersion;
    return !link || link.variants.every((variant) => this.versionHeld(variant.node) === held) ? held : undefined;
  }

  private async save(
    { node, document, component, of, variant }: Frame,
    png: Buffer,
    fileVersion: string,
  ): Promise<void> {
    const stored = { file: this.file, node };
    const { edits, changes, isUpdated } = await replacementOf(this.project, stored, document, png, fileVersion);
    this.write(edits);
    if (!edits.length) this.unchanged.set(node, this.recordOf(node)?.fileVersion ?? '');
    if (changes.length) this.changed.set(node, { component, of, variant, changes });
    this.outcomes.set(node, { state: isUpdated ? 'updated' : 'unchanged' });
  }
}
