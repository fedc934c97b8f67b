// Draws the demo's designs. They stand in for Figma exports: vector drawings with outlined text, from another rasteriser.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { drawNode, modeFile, nodeOf, variableId } from './draw-node.js';
import { outlineText } from './outline-text.js';

const light = {
  surface: '#f6f7fb',
  line: '#dde1ec',
  text: '#171a2b',
  muted: '#555c75',
  brand: '#4338ca',
  soft: '#e0e7ff',
};
const dark = {
  surface: '#1b1e30',
  line: '#2f3450',
  text: '#eef0f8',
  muted: '#a3aac4',
  brand: '#a5b4fc',
  soft: '#2b2f5c',
};
const icons = { trend: 'M2 15l5-5 4 4 7-8M13 6h5v5', clock: 'M10 2a8 8 0 1 0 0 16 8 8 0 0 0 0-16M10 6v4l3 2' };

const at = (x, y, drawing) => `<g transform="translate(${x} ${y})">${drawing}</g>`;
const fill = (width, height, radius, colour) =>
  `<rect width="${width}" height="${height}" rx="${radius}" fill="${colour}"/>`;
const frame = (width, height, radius) =>
  `<rect x=".5" y=".5" width="${width - 1}" height="${height - 1}" rx="${radius - 0.5}" fill="none" stroke="${light.line}"/>`;

const button = (label, background, ink) =>
  fill(128, 40, 8, background) +
  outlineText(label, { x: 64, y: 10, height: 20, size: 14, weight: 500, fill: ink, align: 'middle' });

const badge = (paid) =>
  fill(64, 24, 12, paid ? '#dcfce7' : '#fef3c7') +
  outlineText(paid ? 'Paid' : 'Due', {
    x: 32,
    y: 0,
    height: 24,
    size: 12,
    weight: 500,
    fill: paid ? '#166534' : '#92400e',
    align: 'middle',
  });

const tile = (icon, theme) =>
  fill(40, 40, 10, theme.soft) +
  at(
    10,
    10,
    `<path d="${icons[icon]}" fill="none" stroke="${theme.brand}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/>`,
  );

const stat = (icon, label, value, theme) =>
  fill(272, 92, 12, theme.surface) +
  at(20, 26, tile(icon, theme)) +
  outlineText(label, { x: 76, y: 20, height: 20, size: 14, fill: theme.muted }) +
  outlineText(value, { x: 76, y: 40, height: 32, size: 24, weight: 600, fill: theme.text });

const invoice = (title, date, amount, paid) =>
  frame(560, 64, 12) +
  outlineText(title, { x: 21, y: 14, height: 20, size: 14, weight: 500, fill: light.text }) +
  outlineText(date, { x: 21, y: 34, height: 16, size: 12, fill: light.muted }) +
  outlineText(amount, { x: 451, y: 22, height: 20, size: 14, weight: 600, fill: light.text, align: 'end' }) +
  at(475, 20, badge(paid));

const billing =
  frame(624, 372, 16) +
  outlineText('Billing', { x: 32, y: 36, height: 32, size: 24, weight: 600, fill: light.text }) +
  at(464, 32, button('New invoice', light.brand, '#fff')) +
  at(32, 88, stat('trend', 'Revenue', '$24,800', light)) +
  at(320, 88, stat('clock', 'Outstanding', '$1,150', light)) +
  at(32, 196, invoice('Invoice 1042', '12 March', '$3,200', true)) +
  at(32, 276, invoice('Invoice 1043', '26 March', '$1,150', false));

const designs = {
  'atoms-button--primary': [128, 40, button('New invoice', light.brand, '#fff')],
  'atoms-button--primary--hover': [128, 40, button('New invoice', '#312e81', '#fff')],
  'atoms-button--secondary': [128, 40, button('Export', light.soft, light.brand)],
  'atoms-badge--paid': [64, 24, badge(true)],
  'atoms-badge--due': [64, 24, badge(false)],
  'atoms-icon-tile--trend': [40, 40, tile('trend', light)],
  'molecules-stat-card--revenue--light': [272, 92, stat('trend', 'Revenue', '$24,800', light)],
  'molecules-stat-card--revenue--dark': [272, 92, stat('trend', 'Revenue', '$24,800', dark)],
  'molecules-invoice-row--paid': [560, 64, invoice('Invoice 1042', '12 March', '$3,200', true)],
  'screens-billing--overview': [624, 372, billing],
};

mkdirSync('design-ref', { recursive: true });
for (const [id, [width, height, drawing]] of Object.entries(designs)) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width * 2}" height="${height * 2}" viewBox="0 0 ${width} ${height}">${drawing}</svg>`;
  await sharp(Buffer.from(svg)).png().toFile(`design-ref/${id}@2x.png`);
}

const variablesIn = ({ surface, soft, text }) => ({ surface, 'brand/soft': soft, 'text/default': text });
const bound = (name) => ({ hex: variablesIn(light)[name], id: variableId(name) });

// The design that docs/first-gate.md starts from.
const save = { text: 'Save', size: 14, lineHeight: 20, weight: 500, colour: '#ffffff' };
writeFileSync(
  'docs/first-gate/button@2x.png',
  await drawNode(nodeOf({ fill: light.brand, radius: 8, padding: [10, 16], children: [save] })),
);

// A large design of many like elements, with its layers beside it.
const words = (text, weight, colour = light.text) => ({ text, size: 14, lineHeight: 20, weight, colour });
const LINKS = ['Overview', 'Invoices', 'Customers', 'Products', 'Reports', 'Team', 'Settings', 'Help'];
const FIELDS = [
  'Company',
  'Contact',
  'Email',
  'Phone',
  'Street',
  'City',
  'Postcode',
  'Country',
  'Tax number',
  'Reference',
];
const linkOf = (text) => ({
  name: 'Link',
  width: 90,
  padding: [6, 8],
  radius: 6,
  fill: '#ffffff',
  children: [words(text, 400)],
});
const value = {
  name: 'Value',
  width: 832,
  padding: [10, 12],
  radius: 6,
  fill: '#ffffff',
  children: [words('Not set', 400, light.muted)],
};
const settings = nodeOf({
  name: 'Settings',
  fill: light.surface,
  width: 880,
  children: [
    {
      name: 'Header',
      row: true,
      width: 880,
      gap: 16,
      padding: [16, 24],
      fill: light.soft,
      children: LINKS.map(linkOf),
    },
    {
      name: 'Form',
      gap: 16,
      padding: [24, 24],
      children: FIELDS.map((text) => ({ name: 'Field', gap: 4, children: [words(text, 500), value] })),
    },
  ],
});
writeFileSync('design-ref/screens-settings--form@2x.png', await drawNode(settings));
writeFileSync('design-ref/screens-settings--form@2x.figma.json', `${JSON.stringify(settings)}\n`);

// The tag and the button are component sets, and are stored by a real sync with a stand-in for Figma's API.
const variants = [
  ['Small', 12],
  ['Large', 16],
].flatMap(([sizeName, size], row) =>
  [
    ['Default', bound('surface')],
    ['Hover', bound('brand/soft')],
  ].map(([state, background], column) =>
    nodeOf({
      id: `2:${2 * row + column}`,
      name: `Size=${sizeName}, State=${state}`,
      type: 'COMPONENT',
      fill: background,
      radius: 6,
      padding: [4, 8],
      children: [{ name: 'Label', text: 'Overdue', size, weight: 500, colour: bound('text/default') }],
    }),
  ),
);
const setOf = (id, name, children) => ({ id, name, type: 'COMPONENT_SET', children });

const BUTTON_STATES = ['Default', 'Hover', 'Focus', 'Pressed', 'Disabled'];
const buttonColours = (isPrimary, state) =>
  ({
    Hover: isPrimary ? ['#312e81', '#ffffff'] : ['#c7d2fe', light.brand],
    Pressed: [light.text, '#ffffff'],
    Disabled: [light.line, light.muted],
  })[state] ?? (isPrimary ? [light.brand, '#ffffff'] : [light.soft, light.brand]);
const buttons = ['Primary', 'Secondary']
  .flatMap((kind) => ['Medium', 'Small'].map((size) => ({ kind, size })))
  .flatMap(({ kind, size }, row) =>
    BUTTON_STATES.map((state, column) => {
      const [background, colour] = buttonColours(kind === 'Primary', state);
      const spec = {
        id: `4:${row * BUTTON_STATES.length + column}`,
        name: `Variant=${kind}, Size=${size}, State=${state}`,
        type: 'COMPONENT',
        ...(size === 'Small'
          ? { width: 112, height: 32, padding: [0, 12] }
          : { width: 128, height: 40, padding: [0, 16] }),
        ...(state === 'Focus' && { stroke: light.text, strokeWeight: 2 }),
        fill: background,
        radius: 8,
        centred: true,
        children: [{ name: 'Label', text: 'New invoice', size: 14, lineHeight: 20, weight: 500, colour }],
      };
      return nodeOf(spec, 20 + column * 148, 20 + row * 60);
    }),
  );

const nodes = {
  '1:1': { document: setOf('1:1', 'Tag', variants) },
  '3:1': { document: setOf('3:1', 'Button', buttons) },
};
const frames = [...variants, ...buttons];
const figma = createServer(async ({ url, headers }, response) => {
  const variant = frames.find(({ id }) => url === `/${id}`);
  const images = Object.fromEntries(frames.map(({ id }) => [id, `http://${headers.host}/${id}`]));
  response.end(variant ? await drawNode(variant) : JSON.stringify({ version: '1', file: {}, images, nodes }));
}).listen(0, '127.0.0.1');
await once(figma, 'listening');
const env = { FIGMA_TOKEN: 'demo', DESIGN_GATE_FIGMA_API: `http://127.0.0.1:${figma.address().port}` };
await execa({ env, stdio: 'inherit' })`node dist/cli.js figma sync --force`;
figma.close();

// It is drawn in light only. Its variables gate the dark theme.
const scratch = mkdtempSync(join(tmpdir(), 'design-gate-'));
mkdirSync(join(scratch, 'Colour'));
for (const [mode, theme] of Object.entries({ Light: light, Dark: dark }))
  writeFileSync(join(scratch, 'Colour', `${mode}.tokens.json`), modeFile(mode, variablesIn(theme)));
await execa({ stdio: 'inherit' })`node dist/cli.js import ${scratch}`;
rmSync(scratch, { recursive: true });
