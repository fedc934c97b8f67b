const [COLUMNS, WIDTH, HEIGHT, GAP] = [10, 112, 20, 6];
const labelOf = (screen, cell) => `Item ${screen}-${cell}`;
const solid = (r, g, b) => [{ type: 'SOLID', color: { r: r / 255, g: g / 255, b: b / 255, a: 1 } }];

function nodeOf(screen, cells) {
  const children = Array.from({ length: cells }, (_, cell) => {
    const [x, y] = [GAP + (cell % COLUMNS) * (WIDTH + GAP), GAP + Math.floor(cell / COLUMNS) * (HEIGHT + GAP)];
    const text = {
      id: `3:${cell}`,
      type: 'TEXT',
      name: 'Label',
      characters: labelOf(screen, cell),
      fills: solid(15, 23, 42),
      style: {
        fontFamily: 'Liberation Sans',
        fontSize: 12,
        fontWeight: 400,
        lineHeightPx: HEIGHT,
        textAlignHorizontal: 'LEFT',
      },
      absoluteBoundingBox: { x: x + 8, y, width: WIDTH - 16, height: HEIGHT },
    };
    return {
      id: `2:${cell}`,
      type: 'FRAME',
      name: 'Cell',
      fills: solid(203, 213, 225),
      cornerRadius: 4,
      absoluteBoundingBox: { x, y, width: WIDTH, height: HEIGHT },
      children: [text],
    };
  });
  const size = { width: GAP + COLUMNS * (WIDTH + GAP), height: GAP + (cells / COLUMNS) * (HEIGHT + GAP) };
  return {
    id: '1:1',
    type: 'FRAME',
    name: 'Screen',
    fills: solid(241, 245, 249),
    absoluteBoundingBox: { x: 0, y: 0, ...size },
    children,
  };
}

/** The files of whole screens with `layers` layers each, a box and a text for each cell, and their Figma nodes. */
export function screenFiles(screens, layers) {
  const cells = layers / 2;
  const files = {
    'stories/screen.jsx': `import React from 'react';
const grid = { display: 'grid', gridTemplateColumns: 'repeat(${COLUMNS}, ${WIDTH}px)', gap: ${GAP}, padding: ${GAP}, width: 'max-content', border: 0, borderRadius: 0, background: '#f1f5f9', color: '#0f172a', font: '12px/${HEIGHT}px "Liberation Sans"' };
export const screen = (at) => (
  <div className="card" style={grid}>
    {Array.from({ length: ${cells} }, (_, cell) => <div key={cell} style={{ padding: '0 8px', borderRadius: 4, background: '#cbd5e1' }}>{\`Item \${at}-\${cell}\`}</div>)}
  </div>
);`,
  };
  for (let at = 0; at < screens; at++) {
    const file = `stories/screens-${Math.floor(at / 10)}.stories.jsx`;
    files[file] ??=
      `import { screen } from './screen.jsx';\nexport default { title: 'Screens ${Math.floor(at / 10)}' };\n`;
    files[file] += `export const Screen${at} = () => screen(${at});\n`;
    files[`design-ref/screens-${Math.floor(at / 10)}--screen-${at}.figma.json`] = JSON.stringify(nodeOf(at, cells));
  }
  return files;
}
