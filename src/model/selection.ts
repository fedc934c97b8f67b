import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import type { RungResult } from './verdict';

/** A short hash that a page can make too, wherever it is served from. */
export const shortHash = (value: unknown, length: number): string =>
  bytesToHex(sha256(JSON.stringify(value))).slice(0, length);

type Signable = Pick<RungResult, 'id' | 'causes' | 'explained' | 'reference' | 'capture' | 'against'>;

/** The rungs that these causes explain, and those that have one of them and something else. Exports are left for their ids. */
export function rungsOfCauses<Rung extends Signable>(rungs: Rung[], ids: string[]): { taken: Rung[]; left: Rung[] } {
  const touched = rungs.filter(({ causes }) => causes?.some((id) => ids.includes(id)));
  const isTaken = ({ explained, causes = [], reference }: Rung): boolean =>
    !!explained && reference?.kind === 'baseline' && causes.every((id) => ids.includes(id));
  return { taken: touched.filter(isTaken), left: touched.filter((rung) => !isTaken(rung)) };
}

/** The rungs with a design that have one of these causes. */
export const designsOfCauses = <Rung extends Signable>(rungs: Rung[], ids: string[]): Rung[] =>
  rungs.filter(({ causes, reference }) => reference?.kind === 'export' && causes?.some((id) => ids.includes(id)));

/** A tight crop shows neither the page's colour nor its own place, so those are named too, unless they are the usual. */
function imageOf({ id, capture, against, reference }: Signable): string {
  const { hash, background = '#ffffff', place: { x, y } = { x: 0, y: 0 } } = capture ?? {};
  const shown = [id, hash, ...(background === '#ffffff' ? [] : [background]), ...(x || y ? [x, y] : [])];
  // An acceptance and a known difference are of a pair of images.
  const isPair = against ?? reference?.kind === 'export';
  return [...shown, ...(isPair && reference ? [reference.hash, reference.layersHash ?? []].flat() : [])].join(' ');
}

/** A prime whose square is still an exact number. */
const MODULUS = 94_906_249;
const numberOf = (text: string): number => (parseInt(shortHash(text, 12), 16) % (MODULUS - 1)) + 1;

/** The sum of the images' numbers, and their sum weighted by id. If one image changes, the two differences give its id. */
function checksums(rungs: Signable[]): [plain: number, weighted: number] {
  const terms = [...new Map(rungs.map((rung) => [rung.id, numberOf(imageOf(rung))]))];
  const sum = (weight: (id: string) => number): number =>
    terms.reduce((total, [id, image]) => (total + ((image * weight(id)) % MODULUS)) % MODULUS, 0);
  return [sum(() => 1), sum(numberOf)];
}

/** Names the very images of some rungs. The checksums after the hash only serve to say which has changed. */
export const imagesDigest = (rungs: Signable[]): string =>
  [shortHash([...new Set(rungs.map(imageOf))].sort(), 24), ...checksums(rungs).map((sum) => sum.toString(36))].join(
    '-',
  );

export const isDigestOf = (seen: string, rungs: Signable[]): boolean =>
  seen.split('-')[0] === imagesDigest(rungs).split('-')[0];

/** Which of `ids` has another image than `seen` names, or has joined or left `rungs`, if that is just one. */
export function changedSince(seen: string, rungs: Signable[], ids: string[]): string | undefined {
  const then = seen.split('-').slice(1);
  const [plain, weighted] = checksums(rungs).map((now, at) => (now - parseInt(then[at] ?? '', 36) + MODULUS) % MODULUS);
  return plain ? ids.find((id) => (plain * numberOf(id)) % MODULUS === weighted) : undefined;
}

/** What a reviewer signs off. */
export interface SignOffLine {
  /** The rungs that become baselines, and the causes whose rungs do. */
  ids: string[];
  causes: string[];
  /** The rungs and the causes whose differences from the design become known. */
  intended: string[];
  todo: string[];
  seen: string;
  reason: string;
  /** The CI run whose captures they saw. */
  run?: string;
}
