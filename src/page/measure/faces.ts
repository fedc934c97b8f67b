import { weightInName } from '../../model/font-names';
import { unnoticed } from '../activity';
import { sharedPen } from './colours';
import { sampleOf } from './fonts';

/** What the browser calls the font file that it draws with. Only its debugging protocol tells. */
export interface Face {
  family: string;
  postScriptName: string;
}

/** From this weight on a browser thickens a lighter face. */
const BOLD = 600;

const known = new Map<string, Face>();
const wanted = new Map<string, { font: string; letter: string }>();
let probes: HTMLElement[] = [];

/** The face that `text` is drawn in, once `learnFaces` has told it. A face has the same key in every page. */
export function faceOf({ fontFamily, fontWeight, fontStyle }: CSSStyleDeclaration, text: string): Face | undefined {
  const [pen, letter] = [sharedPen(), /[\p{L}\p{N}]/u.exec(sampleOf(text))?.[0]];
  if (!pen || !letter) return undefined;
  const font = (pen.font = `${fontStyle} ${fontWeight} 100px ${fontFamily}`);
  // Fonts are split into files by script, and the letters of a script lie close together.
  const key = [font, (letter.codePointAt(0) ?? 0) >> 7, pen.measureText('Hamburgefonstiv 0123').width].join();
  if (!known.has(key)) wanted.set(key, { font, letter });
  return known.get(key);
}

/** The keys of the faces that have been asked for, and are not known. */
export const wantedFaces = (): string[] => [...wanted.keys()];

/** Adds an unseen element that is set in a wanted face, for the browser to be asked about. */
export function probeFace(key: string): HTMLElement {
  const { font, letter = '' } = wanted.get(key) ?? {};
  const probe = document.createElement('span');
  probe.style.cssText = `all: initial; position: fixed; visibility: hidden; font: ${font}`;
  probe.textContent = letter;
  unnoticed(() => document.documentElement.append(probe));
  probes.push(probe);
  // The browser knows its face only once it has been laid out.
  probe.getBoundingClientRect();
  return probe;
}

export function learnFaces(faces: [key: string, face: Face][]): void {
  for (const [key, face] of faces) known.set(key, face);
  unnoticed(() => probes.forEach((probe) => probe.remove()));
  probes = [];
  wanted.clear();
}

function loadedRanges(family: string): [number, number][] {
  return [...document.fonts]
    .filter(
      (face) => face.status === 'loaded' && face.family.replaceAll('"', '').toLowerCase() === family.toLowerCase(),
    )
    .map(({ weight }) => {
      const [from = 400, to = from] = weight.split(' ').map((one) => Number(one) || (one === 'bold' ? 700 : 400));
      return [from, to];
    });
}

/** As CSS matches fonts: above 500 it looks at heavier faces first, and else at lighter ones and those up to 500. */
function nearestWeight(asked: number, ranges: [number, number][]): number {
  const cost = (weight: number): number => {
    const turn =
      asked > 500
        ? Number(weight < asked)
        : asked < 400
          ? Number(weight > asked)
          : Number(weight < asked) + 2 * Number(weight > 500);
    return turn * 1000 + Math.abs(weight - asked);
  };
  return ranges.map(([from, to]) => Math.max(from, Math.min(to, asked))).sort((a, b) => cost(a) - cost(b))[0] ?? asked;
}

export interface DrawnWeight {
  weight: number;
  /** The weight that the page asks for, where the browser only thickens a lighter face. */
  thickenedTo?: number;
  /** The font's file names another weight than it is declared with. */
  isDoubtful: boolean;
}

/** The weight that is really drawn. */
export function weightOf(style: CSSStyleDeclaration, family: string, face?: Face): DrawnWeight {
  const [asked, ranges] = [Number(style.fontWeight), loadedRanges(family)];
  const axis = Number(/"wght" ([\d.]+)/.exec(style.fontVariationSettings)?.[1]);
  const named = face && weightInName(face.postScriptName);
  // A variable font has the name of its default instance, whatever weight it is drawn at.
  if (ranges.some(([from, to]) => from < to) || !ranges.length) {
    return { weight: axis || nearestWeight(asked, ranges), isDoubtful: false };
  }
  const declared = nearestWeight(asked, ranges);
  // One file under a family name of its own needs no weight declared.
  const isAlone = ranges.every(([from]) => from === 400) && named && (named > 400 || weightInName(family) === named);
  const weight = isAlone ? named : axis || declared;
  const thickenedTo = asked >= BOLD && Math.max(weight, declared) < BOLD ? asked : undefined;
  return { weight, thickenedTo, isDoubtful: named !== undefined && named !== weight };
}
