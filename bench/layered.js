import { readFileSync } from 'node:fs';
import { drawNode, nodeOf } from '../scripts/draw-node.js';
import { interFile } from '../scripts/outline-text.js';
import { STORIES_PER_FILE } from './generate.js';

const linesOf = (file, at) =>
  Array.from({ length: at + 1 }, (_, row) => `Order ${file * 100 + row} ships on Monday, in two parcels`);

const cardNode = (lines) =>
  nodeOf({
    name: 'Card',
    width: 340,
    fill: '#e0e7ff',
    radius: 8,
    padding: [16, 16],
    gap: 8,
    children: lines.map((text) => ({ text, size: 14, lineHeight: 20 })),
  });

const css = `@font-face { font-family: Inter; src: url(./inter.woff2); }
.card { display: grid; justify-items: start; gap: 8px; box-sizing: border-box; width: 340px; padding: 16px; border-radius: 8px; background: #e0e7ff; color: #1e1e1e; font: 14px/20px Inter; }`;

/** Cards with designs as a sync leaves them: layers, and a 2x image from another rasteriser. */
export async function layeredFiles(stories) {
  const files = { '.storybook/cards.css': css, '.storybook/inter.woff2': readFileSync(interFile(400)) };
  for (let file = 0; file < stories / STORIES_PER_FILE; file++) {
    const path = `stories/layered-${file}.stories.jsx`;
    files[path] = `import React from 'react';
const Card = ({ lines }) => <div className="card">{lines.map((line) => <span key={line}>{line}</span>)}</div>;
export default { title: 'Layered ${file}', component: Card };\n`;
    for (let at = 0; at < STORIES_PER_FILE; at++) {
      const [lines, design] = [linesOf(file, at), `design-ref/layered-${file}--card-${at}@2x`];
      const node = cardNode(lines);
      files[path] += `export const Card${at} = ${JSON.stringify({ args: { lines } })};\n`;
      files[`${design}.figma.json`] = JSON.stringify(node);
      files[`${design}.png`] = await drawNode(node);
    }
  }
  return files;
}
