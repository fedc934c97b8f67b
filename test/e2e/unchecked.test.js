// @module-tag long
import { expect, test } from 'vitest';
import {
  BLUE,
  card,
  cardNode,
  draw,
  INK,
  PALE,
  paper,
  plainTile,
  rect,
  TEAL,
  TEXT,
  tile,
  write,
} from '../support/drawings.js';
import { FONT_CSS } from '../support/fonts.js';
import { judgePages, said } from '../support/markup.js';
import { node, solid, text } from '../support/nodes.js';

const extras = { '/fonts.css': ['text/css', FONT_CSS] };
const withFonts = (markup) => `<link rel="stylesheet" href="/fonts.css">${markup}`;
const CUT = 'overflow: hidden; white-space: nowrap; text-overflow: ellipsis';
const truncated = {
  png: paper(40, write('Supporting words that…', 8, 8)),
  markup: withFonts(
    card('', `<div class="hint" style="${CUT}">Supporting words that continue well beyond the edge</div>`),
  ),
};
const dashed = {
  png: draw(120, 40, rect(1, 1, 118, 38, `fill="${PALE}" stroke="${BLUE}" stroke-width="2" stroke-dasharray="7 5"`)),
  markup: tile(`background: ${PALE}; border: 2px dashed ${BLUE}`),
};

test('what was not measured is named, is no match, and fails where a reference is required until it is recorded', async () => {
  const { rungs, project, url, close } = await judgePages(
    {
      truncated,
      dashed,
      unscaled: { png: plainTile, suffix: '', markup: tile('') },
      whole: { png: plainTile, markup: tile('') },
    },
    { extras },
  );
  expect(Object.values(rungs).map(({ pass, unchecked }) => [pass, unchecked?.map(({ what }) => what)])).toEqual([
    [true, ['the last word of div.hint']],
    [true, ['the corners of div.tile']],
    [true, ['its size']],
    [true, undefined],
  ]);
  expect(project.json('.design-gate/verdict.json').parity).toMatchObject({ match: 1, partial: 3 });

  const required = () => project.cli('run', '--url', url, 'markup--page', '--require-reference');
  const { exitCode, all } = await required();
  expect([exitCode, all]).toEqual([1, expect.stringContaining('unchecked: not checked: the last word of div.hint')]);
  await project.cli(
    'diverge',
    ...['truncated', 'dashed', 'unscaled'].map((name) => rungs[name].id),
    '--reason',
    'seen',
  );
  expect((await required().finally(close)).exitCode).toBe(0);
  expect(project.rung(rungs.dashed.id).unchecked).toMatchObject([{ excused: 'diverged' }]);
});

test('under strict it fails, unless the story asked for it', async () => {
  const masked = { png: plainTile, markup: tile('', '<div class="time" style="width: 20px; height: 20px"></div>') };
  const { rungs, close } = await judgePages(
    { dashed, masked },
    { config: { strict: true, invariants: { 'rogue-slab': 'off' } }, options: { mask: ['.time'] } },
  );
  close();
  expect(said(rungs)).toEqual({ dashed: 'unchecked', masked: 'pass' });
  expect(rungs.masked.unchecked).toMatchObject([{ excused: 'asked' }]);
});

test('notes lead with what shows most, read words as they are written, and frame a heading whole', async () => {
  const heading = (words) => withFonts(`<h1 style="margin: 0; ${TEXT}; font: 600 40px/48px Inter">${words}</h1>`);
  const { rungs, close } = await judgePages(
    {
      ordered: {
        png: paper(80, write('Due today', 8, 8) + rect(8, 32, 224, 40, `fill="${TEAL}"`)),
        node: cardNode(
          80,
          text([8, 8, 224, 24], 'Due today'),
          node('RECTANGLE', [8, 32, 224, 40], { fills: solid(TEAL) }),
        ),
        markup: withFonts(
          card(
            '',
            `<div style="color: #222">Due<!-- --> <!-- -->today</div><div style="height: 40px; background: ${INK}"></div>`,
          ),
        ),
      },
      wide: {
        png: draw(150, 48, write('Reports', 0, 0, { size: 40, height: 48, weight: 600 })),
        markup: heading('Reportss'),
      },
    },
    { extras },
  );
  close();
  expect(said(rungs).ordered).toMatch(
    /^layers \| [^|]*background #0f766e → #1e1e1e \| [^|]*div "Due today" [^|]*#222222$/,
  );
  expect(rungs.wide.capture.width).toBeGreaterThan(2 * 170);
});
