// A small component library as markup, with exports and layers that are drawn here and are no Figma renders.
import sharp from 'sharp';
import { outlineText } from '../../scripts/outline-text.js';
import { FONT_CSS } from './fonts.js';
import { makeProject } from './project.js';
import { frame, node, solid, text } from './nodes.js';

const PLUS = 'M5 11h6V5h2v6h6v2h-6v6h-2v-6H5z';
export const OTHER_ICONS = ['M5 5h14v14H5zM7 7v10h10V7z', 'M12 5l7 14H5zM12 9.500L8.200 17h7.600z'];

/** The design's values, and so those of a faithful build. */
export const DESIGN = {
  fill: '#dbeafe',
  ink: '#1e3a8a',
  size: 16,
  weight: 400,
  spacing: 0,
  radius: 8,
  padding: 16,
  gap: 12,
  icon: PLUS,
  iconColour: '#2563eb',
  dot: '#16a34a',
};

/** A row of an icon and a label, above a dot. `kind` is its class. */
export function markupOf(words, changes = {}, kind = 'row') {
  const { fill, ink, size, weight, spacing, radius, padding, gap, icon, iconColour, dot } = { ...DESIGN, ...changes };
  return `<style>:root { --ink: ${ink}; --label: var(--ink) }</style>
<div class="${kind}" style="box-sizing: border-box; width: 280px; padding: 12px 16px 12px ${padding}px; border-radius: ${radius}px; background: ${fill}">
<div class="line" style="display: flex; gap: ${gap}px"><svg class="icon" width="24" height="24" viewBox="0 0 24 24" style="color: ${iconColour}"><path fill="currentColor" fill-rule="evenodd" d="${icon}"/></svg>
<span class="label" style="font: ${weight} ${size}px/24px Inter; letter-spacing: ${spacing}px; color: var(--label)">${words}</span></div>
<div class="dot" style="width: 40px; height: 12px; margin-top: 8px; background: ${dot}"></div></div>`;
}

/** Its export at 2x, and its node. */
export function designOf(words, changes = {}) {
  const { fill, ink, radius, icon, iconColour, dot } = { ...DESIGN, ...changes };
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="560" height="136" viewBox="0 0 280 68"><rect width="280" height="68" rx="${radius}" fill="${fill}"/>
<path transform="translate(16 12)" fill="${iconColour}" fill-rule="evenodd" d="${icon}"/>${outlineText(words, { x: 52, y: 12, height: 24, size: 16, fill: ink })}<rect x="16" y="44" width="40" height="12" fill="${dot}"/></svg>`;
  const line = frame(
    [16, 12, 248, 24],
    { name: 'Line', layoutMode: 'HORIZONTAL', itemSpacing: 12 },
    node(
      'INSTANCE',
      [16, 12, 24, 24],
      { name: 'Icon' },
      node('VECTOR', [21, 17, 14, 14], { fills: solid(iconColour) }),
    ),
    text([52, 12, 212, 24], words, {}, { name: 'Label', fills: solid(ink) }),
  );
  const layout = {
    layoutMode: 'VERTICAL',
    itemSpacing: 8,
    paddingLeft: 16,
    paddingRight: 16,
    paddingTop: 12,
    paddingBottom: 12,
  };
  return {
    png: sharp(Buffer.from(svg)).png().toBuffer(),
    node: frame(
      [0, 0, 280, 68],
      { name: 'Row', fills: solid(fill), cornerRadius: radius, ...layout },
      line,
      node('RECTANGLE', [16, 44, 40, 12], { name: 'Dot', fills: solid(dot) }),
    ),
  };
}

const KINDS = ['Alert', 'Banner', 'Card', 'Notice', 'Row', 'Toast'];
export const STORY_IDS = KINDS.flatMap((kind) =>
  Array.from({ length: 10 }, (_, at) => `${kind.toLowerCase()}--s-${at}`),
);

const storyFile = (kind) => `
import { story } from './story.jsx';
export default { title: '${kind}' };
${Array.from({ length: 10 }, (_, at) => `export const S${at} = story('${kind.toLowerCase()}--s-${at}');`).join('\n')}`;

/** A built Storybook whose stories show the markup that `show` gives them, with no new build. It lists no others. */
export async function buildPages() {
  const project = makeProject(
    {},
    {
      'package.json': { type: 'module' },
      '.storybook/main.js': `export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'] };`,
      '.storybook/preview-head.html': '<link rel="stylesheet" href="./fonts.css"><script src="./pages.js"></script>',
      'src/story.jsx': `import React from 'react';
export function story(id) {
  const { markup, ...designGate } = window.PAGES[id] ?? { skip: true };
  return { parameters: { designGate }, render: () => <div dangerouslySetInnerHTML={{ __html: markup }} /> };
}`,
      ...Object.fromEntries(KINDS.map((kind) => [`src/${kind}.stories.jsx`, storyFile(kind)])),
    },
  ).linkPackages();
  await project.exec(process.execPath, ['node_modules/.bin/storybook', 'build', '--quiet', '-o', 'built'], {
    reject: true,
  });
  project.write('built/fonts.css', FONT_CSS);
  const index = project.json('built/index.json');
  const cli = (gated, ...args) => gated.cli(...args, '--dir', project.path('built'));
  return {
    /** Runs the gate in `gated` on these pages, which are markup or `{ markup, ...parameters }` by story id. */
    run(gated, pages, ...args) {
      const all = Object.entries(pages).map(([id, page]) => [id, typeof page === 'string' ? { markup: page } : page]);
      project.write('built/pages.js', `window.PAGES = ${JSON.stringify(Object.fromEntries(all))}`);
      // Each other file would cost a page load, only to be skipped.
      project.write('built/index.json', {
        ...index,
        entries: Object.fromEntries(all.map(([id]) => [id, index.entries[id]])),
      });
      return cli(gated, 'run', ...args);
    },
    cli,
  };
}

export async function placeDesign(project, id, { png, node: layers }, withLayers = true) {
  project.write(`design-ref/${id}@2x.png`, await png);
  if (withLayers) project.write(`design-ref/${id}@2x.figma.json`, layers);
}
