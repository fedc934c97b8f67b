// A stand-in for Figma with one component set, drawn here. No Figma render is involved.
import { drawNode, nodeOf } from '../../scripts/draw-node.js';
import { listen } from './server.js';

export const SET_LINK = `https://www.figma.com/design/${'S'.repeat(22)}/Kit?node-id=1-1`;

/** Every combination of these properties' values. */
export const combinations = (properties) =>
  Object.entries(properties).reduce(
    (all, [name, values]) => all.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );

/** `specOf` gives a variant's frame for its values, as `nodeOf` takes it. `edit` makes a new version of the file. */
export async function serveSet(properties, specOf) {
  const figma = { version: 0, calls: 0, published: undefined };
  figma.edit = (own, { among = properties, firstId = 0 } = {}) => {
    figma.version++;
    figma.variants = combinations(among).map((values, at) => {
      const name = Object.entries(values)
        .map((pair) => pair.join('='))
        .join(', ');
      return nodeOf({ id: `2:${firstId + at}`, name, type: 'COMPONENT', ...own(values) }, 0, at * 60);
    });
  };
  figma.edit(specOf);
  const server = await listen(async ({ url, headers }, response) => {
    const { variants, published } = figma;
    const variant = variants.find(({ id }) => url === `/${id}`);
    if (variant) return response.end(await drawNode(variant));
    figma.calls++;
    const refuse = (err) => response.writeHead(403).end(JSON.stringify({ err }));
    if (headers['x-figma-token'] !== 'test') return refuse('Token expired');
    if (url.includes('/components'))
      return published ? response.end(JSON.stringify({ meta: { components: published } })) : refuse('Invalid scope(s)');
    const version = String(figma.version);
    const images = Object.fromEntries(variants.map(({ id }) => [id, `${server.url}/${id}`]));
    const document = { id: '1:1', name: 'Button', type: 'COMPONENT_SET', children: variants };
    response.end(JSON.stringify({ version, file: { version }, images, nodes: { '1:1': { document } } }));
  });
  return Object.assign(figma, server, { env: { FIGMA_TOKEN: 'test', DESIGN_GATE_FIGMA_API: server.url } });
}

const FILLS = { Default: '#1d4ed8', Hover: '#1e3a8a', Pressed: '#111827', Disabled: '#6b7280' };

/** A button's design, and the style sheet of a faithful `button.kit` with `data-size`. */
export const buttonSpec =
  (more = {}) =>
  ({ Size, State = 'Default', Tone }) => ({
    fill: Tone === 'Neon' ? '#65a30d' : FILLS[State === 'Focus' ? 'Default' : State],
    stroke: State === 'Focus' ? '#f59e0b' : undefined,
    strokeWeight: 2,
    radius: 8,
    padding: Size === 'Small' ? [4, 8] : [8, 16],
    children: [{ name: 'Label', text: 'Save', size: 16, lineHeight: 24, colour: '#ffffff' }],
    ...more,
  });

export const BUTTON_CSS = `.kit {
  display: block;
  padding: 8px 16px;
  border: 0;
  border-radius: 8px;
  background: ${FILLS.Default};
  color: #fff;
  font: 16px/24px Inter;
}
.kit[data-size='sm'] { padding: 4px 8px; }
.kit:hover { background: ${FILLS.Hover}; }
.kit:active { background: ${FILLS.Pressed}; }
.kit:disabled { background: ${FILLS.Disabled}; }
.kit:focus-visible { outline: 2px solid #f59e0b; outline-offset: -2px; }
`;
