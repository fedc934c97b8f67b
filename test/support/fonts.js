import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { interFile } from '../../scripts/outline-text.js';

const { resolve } = createRequire(import.meta.url);
const VARIABLE = resolve('@fontsource-variable/inter/files/inter-latin-wght-normal.woff2');
const ICONS = resolve('@fontsource/material-icons/files/material-icons-latin-400-normal.woff2');

/** Family, declared weight and file. */
const FACES = [
  ...[400, 500, 600].map((weight) => ['Inter', weight, interFile(weight)]),
  ['BrandSans', 600, interFile(600)],
  ['Inter-SemiBold', 'normal', interFile(600)],
  ['OnlyRegular', 400, interFile(400)],
  ['Fluid', '100 900', VARIABLE],
  ['Material Icons', 400, ICONS],
];

/** The tests' fonts as one style sheet. */
export const FONT_CSS = FACES.map(
  ([family, weight, file]) =>
    `@font-face { font-family: '${family}'; font-weight: ${weight}; src: url(data:font/woff2;base64,${readFileSync(file).toString('base64')}) }`,
).join('\n');
