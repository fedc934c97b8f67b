// @module-tag long
// Live Inter 4 from the browser against outlined Inter 3 from sharp.
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { interFile, outlineText } from '../../scripts/outline-text.js';
import { compareLoosely } from '../../src/compare/compare';
import { NO_LEEWAY, widthLeeway } from '../../src/model/edges';
import { decode } from '../../src/image/png';
import { launchBrowser } from '../support/browser.js';

const SIZES = [12, 14, 16, 24];

/** Each layout's lines as [text, x, y] in em, with the word and the digit that a defect replaces. */
const LAYOUTS = {
  paragraph: {
    em: [24, 6.5],
    paper: '#ffffff',
    ink: '#111827',
    otherInk: '#4b5563',
    word: ['monthly', 'weekly'],
    digit: ['30', '80'],
    lines: [
      ['Your plan renews monthly, and you can', 1, 1],
      ['cancel within 30 days for a full refund', 1, 2.5],
      ['of every payment that we have taken.', 1, 4],
    ],
  },
  table: {
    em: [22, 8],
    paper: '#f9fafb',
    ink: '#374151',
    otherInk: '#1d4ed8',
    word: ['Paid', 'Void'],
    digit: ['148', '143'],
    lines: [
      ['Order', 1, 1],
      ['Status', 9, 1],
      ['Total', 16, 1],
      ['A-2041', 1, 3.25],
      ['Paid', 9, 3.25],
      ['$148.50', 16, 3.25],
      ['A-2042', 1, 5.5],
      ['Open', 9, 5.5],
      ['$76.00', 16, 5.5],
    ],
  },
  alphabet: {
    em: [24, 8],
    paper: '#ffffff',
    ink: '#1e1e1e',
    otherInk: '#444444',
    word: ['fox', 'fix'],
    digit: ['56', '66'],
    lines: [
      ['ABCDEFGHIJKLM NOPQRSTUVWXYZ', 1, 1],
      ['the quick brown fox jumps over a lazy dog', 1, 2.5],
      ['0123456789 $%&@?! (1:11) #/+', 1, 4],
      ['Little attitude, fifty terrific titles', 1, 5.5],
    ],
  },
  button: {
    em: [10, 3],
    paper: '#2563eb',
    ink: '#ffffff',
    otherInk: '#bfdbfe',
    word: ['Save', 'Send'],
    digit: ['2', '7'],
    lines: [['Save 2 drafts', 1.75, 0.75]],
  },
};

const FAITHFUL = [{}, { dx: 0.3, dy: 0.4 }, { dx: -0.5, dy: -0.25 }];
const defectsOf = ({ word, digit, otherInk }, size) => ({
  word: { swap: word },
  digit: { swap: digit },
  colour: { ink: otherInk },
  size: { size: size + Math.ceil(size / 16) },
  weight: { weight: 500 },
  spacing: { letterSpacing: size * 0.04 },
});

const canvasOf = ({ em }, size) => ({ width: em[0] * size, height: em[1] * size });

async function drawReference(layout, size, scale, { dx = 0, dy = 0, swap = ['', ''], ink = layout.ink, ...font }) {
  const { width, height } = canvasOf(layout, size);
  const text = layout.lines.map(([words, x, y]) =>
    outlineText(words.replace(...swap), {
      x: Math.round(x * size) + dx,
      y: Math.round(y * size) + dy,
      height: size * 1.5,
      size,
      fill: ink,
      ...font,
    }),
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}"><rect width="100%" height="100%" fill="${layout.paper}"/>${text.join('')}</svg>`;
  return decode(await sharp(Buffer.from(svg)).png().toBuffer());
}

async function drawLive(page, layout, size, scale) {
  const spans = layout.lines.map(
    ([words, x, y]) =>
      `<div style="position: absolute; left: ${Math.round(x * size)}px; top: ${Math.round(y * size)}px"><span>${words}</span></div>`,
  );
  const face = `@font-face { font-family: Inter; src: url(data:font/woff2;base64,${readFileSync(interFile(400)).toString('base64')}) }`;
  await page.setContent(
    `<style>${face} body { background: ${layout.paper}; color: ${layout.ink}; font: ${size}px/1.5 Inter }</style>${spans.join('')}`,
  );
  const boxes = await page.evaluate(() =>
    document.fonts
      .load('1em Inter')
      .then(() => [...document.querySelectorAll('span')].map((span) => span.getBoundingClientRect().toJSON())),
  );
  const font = { family: 'Inter', size, weight: 400, letterSpacing: 0 };
  const shapes = boxes.map(({ x, y, width, height }) => {
    const leeway = { ...NO_LEEWAY, narrowed: [0, 0, -widthLeeway(width, size), 0] };
    return { kind: 'text', element: 0, opacity: 1, font, leeway, box: { x, y, width, height } };
  });
  return {
    facts: { shapes, framing: { scale }, origin: { x: 0, y: 0 }, backdrop: layout.paper, masks: [] },
    pixels: await decode(await page.screenshot({ clip: { x: 0, y: 0, ...canvasOf(layout, size) } })),
  };
}

test('faithful text has no region, and changed text has', async () => {
  const browser = await launchBrowser();
  const counts = {};
  const missed = [];
  const tally = (what, hit, sample) => {
    counts[what] = [(counts[what]?.[0] ?? 0) + Number(hit), (counts[what]?.[1] ?? 0) + 1];
    if (hit === what.startsWith('faithful')) missed.push(`${what}: ${sample}`);
  };
  for (const scale of [1, 2]) {
    const page = await browser.newPage({ deviceScaleFactor: scale });
    for (const [name, layout] of Object.entries(LAYOUTS))
      for (const size of SIZES) {
        const { pixels, facts } = await drawLive(page, layout, size, scale);
        for (const [what, variant] of [
          ...FAITHFUL.map((one) => ['faithful', one]),
          ...Object.entries(defectsOf(layout, size)),
        ]) {
          const { regions, ratio } = await compareLoosely(
            await drawReference(layout, size, scale, variant),
            pixels,
            facts,
            { unmasked: true },
          );
          tally(what, regions.length > 0 || ratio > 0.05, `${name} ${size}px ${scale}x ${JSON.stringify(variant)}`);
        }
      }
  }
  await browser.close();

  console.log(
    Object.entries(counts)
      .map(([what, [hits, all]]) => `${what}: ${hits} of ${all}`)
      .join('\n'),
  );
  expect(missed).toEqual([]);
});
