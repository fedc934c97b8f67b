import { existsSync } from 'node:fs';
import { fits, USUAL_SCALES } from '../capture/scale';
import type { DesignImage } from '../capture/target';
import { bandsOf, reachOf, softShadows } from '../compare/bands';
import type { DesignVersion } from '../compare/designs/diff-designs';
import { decodeWithAlpha, densityOf, sizeOfPng } from '../image/png';
import { area, grow, holds, round, type Size } from '../model/geometry';
import { layersIn, type Layer, type LayerTree } from '../model/layer';
import { isLink, type Rung } from '../model/rung';
import { storedLayers, syncRecord, type SyncRecord } from '../model/stored';
import type { BoxInShadows } from '../page/measure/fit-export';
import { readable } from '../project/bounds';
import { digest } from '../project/names';
import { posixPath, type Project } from '../project/project';
import { readRecord } from '../project/read';
import { syncedFiles } from '../project/synced';
import { imageMissing } from '../wording/errors/project';
import { resolveLink } from './figma/links';
import { nodeFilesOf, parseNodeFile, readNodeText } from './figma/node-file';
import { switchedBy } from '../plan/sets/fit';
import { decoding, readReference, type ReferenceFile } from './image-file';
import { outlineOf } from './outline';
import type { Collections } from './variables/resolve';
import { readVariables } from './variables/store';
import { variablesOf } from './variables/theme';
import { namedExportFile, namedExports, refFile } from './paths';

export interface Export extends ReferenceFile {
  kind: 'export' | 'hint';
  image: DesignImage;
  pixelHash(): Promise<string>;
  layers?: LayerTree;
  /** Only its styles are compared: by the rung's `match`, or as the args have `switched` properties of its component. */
  stylesOnly?: { switched: string[] };
  /** The mode of Figma's variables that its layers were given. Its image shows another, and is not compared. */
  theme?: string;
  /** Which variant of a component set it is. */
  variant?: string;
  /** The record of its sync. */
  synced?: SyncRecord;
  /** It has changed since a baseline was accepted in its place. */
  changed?: boolean;
}

/** What takes the place of today's export and variables. */
export interface AsItWas {
  version?: DesignVersion;
  collections?: Collections;
}

interface Located {
  image: string;
  /** Of a synced one. */
  record?: string;
  layers?: string;
  variant?: string;
}

/** The synced copy of a rung's link, even where a hand export takes its place. */
export function locateSynced(project: Project, rung: Rung): Located | undefined {
  const linked = resolveLink(project, rung);
  const files = linked?.kind === 'frame' && { ...syncedFiles(project, linked.node), variant: linked.variant };
  return files && existsSync(files.image) ? files : undefined;
}

export const readSyncRecord = (project: Project, { record }: Located): SyncRecord | undefined =>
  record ? readRecord(readable(project, record), syncRecord, 'reference-unreadable') : undefined;

/** Where a rung's export is. A `ref` is returned even if there is no such file. */
export function locateExport(project: Project, rung: Rung): Located | undefined {
  const { ref, noDesign } = rung.rules;
  if (noDesign) return undefined;
  if (ref && !isLink(ref)) return { image: refFile(project, ref) };
  const named = namedExports(project, rung.id).map((image) => ({ image }));
  const synced = locateSynced(project, rung);
  return (ref ? [synced, ...named] : [...named, synced]).find((files) => files && existsSync(files.image));
}

export function readLayers(project: Project, { image, layers }: Located): LayerTree | undefined {
  if (layers) return readRecord(readable(project, layers), storedLayers, 'reference-unreadable');
  const file = nodeFilesOf(image).find((one) => existsSync(one));
  if (!file) return undefined;
  const name = posixPath(project.root, file);
  return parseNodeFile(readNodeText(readable(project, file), name), name);
}

/** Figma marks 2x and 3x exports with these densities; 72 proves nothing. */
const SCALE_BY_DENSITY: Record<number, number> = { 144: 2, 216: 3, 288: 4 };

export const scaleInName = (name: string): number | undefined =>
  Number(/@(\d+(?:\.\d+)?)x\b[^/\\]*$/i.exec(name)?.[1]) || undefined;

/** The scale at which an image has the size of its layers. Figma rounds each side up to a whole pixel. */
function scaleOfLayers({ root, size: drawn }: LayerTree, image: Size): number | undefined {
  const shown = [drawn ?? root.box, root.box];
  const scales = [...USUAL_SCALES, ...shown.map(({ width }) => round(image.width / width, 2))];
  return scales.find((scale) => shown.some((size) => fits(size, image, scale)));
}

/** The most pixels that Figma's API renders. A larger export is decoded only once its size has been found to fit. */
const LARGEST_RENDER = 2 ** 25;

/** Throws if a file that belongs beside the rung's export is there without it. */
function checkNoneIsLost(project: Project, rung: Rung): undefined {
  const linked = resolveLink(project, rung);
  const companions = [
    ...(linked?.kind === 'frame' ? [syncedFiles(project, linked.node).record] : []),
    ...['', '@2x'].flatMap((suffix) => nodeFilesOf(namedExportFile(project, rung.id, suffix))),
  ];
  const orphan = companions.find((file) => existsSync(file));
  if (orphan) throw imageMissing(posixPath(project.root, orphan));
}

function boxInShadows(root: Layer): BoxInShadows | undefined {
  const layers = layersIn(root);
  if (!layers.some(({ paint }) => softShadows(paint).some(({ inset }) => !inset))) return undefined;
  const hasRim = layers.some(({ paint = {}, outset = 0 }) => reachOf(bandsOf(paint, outset)) > 0);
  return { width: root.box.width, hasRim };
}

/** What the layers say of how the component is framed. `width` is the export's, in CSS pixels. */
function framingOf({ root }: LayerTree, ownWords: boolean, width: number): DesignImage['layers'] {
  const reachesOut = ({ box, paint, outset }: Layer): boolean =>
    !holds(root.box, box) ||
    (!holds(root.box, grow(box, 2)) && !!(outset ?? paint?.shadows?.some(({ inset }) => !inset)));
  const component = layersIn(root).find(({ kind, children }) => kind !== 'frame' || children?.length !== 1) ?? root;
  return {
    box: width > root.box.width + 1 && component.box.width === root.box.width ? boxInShadows(root) : undefined,
    areCut: width <= root.box.width + 1 && layersIn(root).some(reachesOut),
    ownWords: ownWords ? { hugs: !!component.hugs?.[0] } : undefined,
  };
}

/** A radius of this many CSS pixels leaves the corner's pixel bare. */
const BARE_CORNER = 4;

/** The colour in the image's corners is then the design's own, and no canvas. */
const fillsCorners = ({ paint }: Layer): boolean =>
  !!paint?.fill && !paint.radii?.every((radius) => radius >= BARE_CORNER);

export async function readExport(project: Project, rung: Rung, earlier: AsItWas = {}): Promise<Export | undefined> {
  const located = locateExport(project, rung);
  if (!located) return rung.rules.noDesign ? undefined : checkNoneIsLost(project, rung);
  const { version } = earlier;
  const own = readReference(project, located.image);
  const file = version ? { ...own, png: version.png, hash: digest(version.png) } : own;
  const size = sizeOfPng(file.png);
  const decoded = (): Promise<Buffer> => decoding(file.path, decodeWithAlpha(file.png));
  const rgba = area(size) > LARGEST_RENDER ? undefined : await decoded();
  const synced = readSyncRecord(project, located);
  const stored = version ? version.layers : readLayers(project, located);
  const layers =
    (project.config.layers ?? project.config.regions)
      ? stored && {
          ...stored,
          ignore: rung.rules.ignore,
          variables: variablesOf(stored.root, earlier.collections ?? readVariables(project)),
        }
      : undefined;
  const { match, args, connected } = rung.rules;
  const switched = match ? [] : switchedBy({ ...args, ...connected }, layers?.properties ?? {});
  const stylesOnly = match === 'styles' || switched.length ? { switched } : undefined;
  const named = version ? version.scale : scaleInName(file.path);
  const hasScale = synced ?? named;
  const scales = [
    ['sync', synced && (version?.scale ?? synced.scale)],
    ['name', named],
    ['layers', stored && scaleOfLayers(stored, size)],
    ['metadata', hasScale ? undefined : SCALE_BY_DENSITY[(await decoding(file.path, densityOf(file.png))) ?? 0]],
  ] as const;
  const [scaleFrom, scale] = scales.find(([, found]) => found) ?? [];
  return {
    ...file,
    pixelHash: async () => digest(await decoded()),
    kind: rung.rules.hint ? 'hint' : 'export',
    madeAt: synced?.syncedAt ?? file.madeAt,
    layers,
    stylesOnly,
    variant: located.variant,
    synced,
    image: {
      png: file.png,
      size,
      scale,
      scaleFrom,
      layers: layers && framingOf(layers, !!stylesOnly, size.width / (scale ?? 1)),
      ...(rgba ? outlineOf(rgba, size) : { transparent: true }),
      ...(layers && fillsCorners(layers.root) && { matte: undefined }),
    },
  };
}
