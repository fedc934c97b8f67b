// Exports that are drawn here, and are no Figma renders, with the markup and the nodes that go with them.
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { outlineText } from '../../scripts/outline-text.js';
import { FONT_CSS } from './fonts.js';
import { judgePages, said } from './markup.js';
import { frame, solid } from './nodes.js';

export const [BLUE, TEAL, PALE, INK] = ['#3b82f6', '#0f766e', '#f1f5f9', '#1e1e1e'];
export const draw = (width, height, shapes, scale = 2) =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}">${shapes}</svg>`,
    ),
  )
    .png()
    .toBuffer();
export const rect = (x, y, width, height, rest) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" ${rest}/>`;
export const write = (words, x, y, keys) => outlineText(words, { x, y, height: 24, size: 16, fill: INK, ...keys });
export const TEXT = `font: 16px/24px Inter; color: ${INK}`;
export const tile = (css, inside = '') =>
  `<div class="tile" style="box-sizing: border-box; width: 120px; height: 40px; background: ${TEAL}; ${css}">${inside}</div>`;
export const card = (css, inside) =>
  `<div class="card" style="box-sizing: border-box; width: 240px; padding: 8px; background: ${PALE}; ${TEXT}; ${css}">${inside}</div>`;
export const paper = (height, shapes) => draw(240, height, rect(0, 0, 240, height, `fill="${PALE}"`) + shapes);
export const cardNode = (height, ...children) => frame([0, 0, 240, height], { fills: solid(PALE) }, ...children);
export const plainTile = draw(120, 40, rect(0, 0, 120, 40, `fill="${TEAL}"`));

/** Tests cases of a design, the builds that are `right`, and the `wrong` ones with what must be said of each. */
export function testTwins(cases, options) {
  const buildsOf = ({ right = [], wrong = [] }) => [...[right].flat().map((markup) => [markup, /^pass$/]), ...wrong];
  let results;
  beforeAll(async () => {
    const pages = Object.entries(cases).flatMap(([name, design]) =>
      buildsOf(design).map(([markup], at) => [
        `${name} ${at}`,
        { ...design, markup: `<link rel="stylesheet" href="/fonts.css">${markup}` },
      ]),
    );
    const { rungs, close } = await judgePages(Object.fromEntries(pages), {
      options,
      extras: { '/fonts.css': ['text/css', FONT_CSS] },
    });
    close();
    results = said(rungs);
  });
  test.each(Object.entries(cases))('%s passes, and its twins fail', (name, design) => {
    const builds = buildsOf(design);
    expect(builds.map((_, at) => results[`${name} ${at}`])).toEqual(
      builds.map(([, note]) => expect.stringMatching(note)),
    );
  });
}
