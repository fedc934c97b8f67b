import { existsSync, readFileSync } from 'node:fs';
import { changedRegions, diffDesigns, type DesignVersion } from '../../compare/designs/diff-designs';
import { decodeWithAlpha, isPng, sizeOfPng } from '../../image/png';
import type { DesignChange } from '../../model/design-change';
import type { FigmaNode } from '../../model/figma-link';
import { area } from '../../model/geometry';
import { jsonFile } from '../../model/json';
import { layerTree, type LayerTree } from '../../model/layer';
import { LAYER_DETAIL, storedLayers, syncRecord, type SyncRecord } from '../../model/stored';
import { digest } from '../../project/names';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import { syncedFiles } from '../../project/synced';
import type { Edit } from '../../project/transaction';
import { keepingEdits } from '../history';
import { checkPng, decoding } from '../image-file';
import { layersOf } from './layers';
import type { DesignNode } from './node';
import { valuesOf } from './values';

export const SCALE = 2;
/** Above this, Figma scales an export down without saying so. */
const FIGMA_PIXEL_LIMIT = 32_000_000;
/** The names that Figma numbers by itself, anew for each layer that is drawn. */
const NUMBERED = /^(Rectangle|Ellipse|Line|Polygon|Star|Vector|Frame|Group|image) \d+$/;

export interface Replacement {
  /** In the order to write them in. None if it is as it was. */
  edits: Edit[];
  changes: DesignChange[];
  /** Its image or its layers are new. */
  isUpdated: boolean;
}

const essenceOf = (tree: LayerTree | undefined): string =>
  JSON.stringify(tree ? layerTree.parse(tree) : null, (key, value: unknown) =>
    key === 'name' && typeof value === 'string' ? value.replace(NUMBERED, '$1') : value,
  );

export function readSyncRecord(project: Project, node: FigmaNode): SyncRecord | undefined {
  const { image, record } = syncedFiles(project, node);
  return existsSync(image) ? readCache(record, syncRecord) : undefined;
}

/** Layers that an earlier release stored lack values, and would seem to have changed. */
export function readSyncedLayers(project: Project, node: FigmaNode): LayerTree | undefined {
  const layers = readCache(syncedFiles(project, node).layers, storedLayers);
  return (layers?.detail ?? 1) >= LAYER_DETAIL ? layers : undefined;
}

async function storedVersion(project: Project, node: FigmaNode): Promise<DesignVersion | undefined> {
  const { image } = syncedFiles(project, node);
  const png = existsSync(image) ? readFileSync(image) : undefined;
  if (!png || !isPng(png) || !(await decodeWithAlpha(png).catch(() => undefined))) return undefined;
  return { png, scale: readSyncRecord(project, node)?.scale ?? SCALE, layers: readSyncedLayers(project, node) };
}

/** What it takes to bring the copy that is stored as `node` up to date with a frame and its export. */
export async function replacementOf(
  project: Project,
  node: FigmaNode,
  document: DesignNode,
  png: Buffer,
  fileVersion: string,
): Promise<Replacement> {
  await decoding('its export', decodeWithAlpha(checkPng(png, 'its export')));
  const files = syncedFiles(project, node);
  const size = sizeOfPng(png);
  const drawn = document.absoluteRenderBounds ?? document.absoluteBoundingBox;
  const isScaledDown = drawn && area(drawn) * SCALE ** 2 > FIGMA_PIXEL_LIMIT;
  const scale = isScaledDown ? Math.min(SCALE, size.width / drawn.width) : SCALE;
  const layers = layersOf(document);

  const before = await storedVersion(project, node);
  const changes: DesignChange[] = before ? await diffDesigns(before, { png, scale, layers }) : [{ kind: 'new' }];
  const image = before && (await changedRegions(before, { png, scale }))?.length === 0 ? before.png : png;
  const hasSameLayers = essenceOf(before?.layers) === essenceOf(layers);
  const old = readSyncRecord(project, node);
  const record: SyncRecord = {
    version: 1,
    file: node.file,
    node: document.id,
    fileVersion,
    scale,
    width: size.width / scale,
    height: size.height / scale,
    syncedAt: (image !== png && old?.syncedAt) || new Date().toISOString(),
    imageHash: digest(image),
    values: valuesOf(layers.root),
  };
  const isUpdated = image === png || !hasSameLayers;
  if (!isUpdated && old?.node === record.node && old.imageHash === record.imageHash)
    return { edits: [], changes, isUpdated };

  const edits = before && changes.length ? keepingEdits(project, files.image, before) : [];
  if (image === png) edits.push([files.image, png]);
  if (!hasSameLayers)
    edits.push([files.layers, `${JSON.stringify({ version: 1, detail: LAYER_DETAIL, ...layers })}\n`]);
  // The record goes last: it is what marks the node as done.
  edits.push([files.record, jsonFile(record)]);
  return { edits, changes, isUpdated };
}
