import type {
  ComponentNode,
  EllipseNode,
  GetFileComponentsResponse,
  GetFileMetaResponse,
  GetFileNodesResponse,
  GetImagesResponse,
  Node,
} from '@figma/rest-api-spec';
import { chipDesign } from './project.js';
import { listen } from './server.js';

type Refusal = { status: number; body: object; headers?: Record<string, string> };

const box = { x: 0, y: 0, width: 120, height: 48 };
const dot = { x: 16, y: 16, width: 16, height: 16 };

/** 48 variants, each of a colour of its own. */
export const VARIANTS = ['Primary', 'Neutral', 'Danger', 'Ghost']
  .flatMap((kind) =>
    ['Medium', 'Small', 'Large'].flatMap((size) =>
      ['Default', 'Hover', 'Pressed', 'Disabled'].map((state) => `Variant=${kind}, Size=${size}, State=${state}`),
    ),
  )
  .map((name, at) => ({ id: `9:${100 + at}`, name, colour: `#${(16 + at * 4).toString(16)}766e` }));

const dotIn = (id: string): EllipseNode => ({
  id: `${id}000`,
  type: 'ELLIPSE',
  name: 'Dot',
  scrollBehavior: 'SCROLLS',
  blendMode: 'PASS_THROUGH',
  effects: [],
  arcData: { startingAngle: 0, endingAngle: 2 * Math.PI, innerRadius: 0 },
  absoluteBoundingBox: dot,
  absoluteRenderBounds: dot,
  fills: [{ type: 'SOLID', blendMode: 'NORMAL', color: { r: 1, g: 1, b: 1, a: 1 } }],
});

const component = (id: string, colour = '#0f766e'): ComponentNode => ({
  id,
  type: 'COMPONENT',
  name: `Chip ${id}`,
  scrollBehavior: 'SCROLLS',
  blendMode: 'PASS_THROUGH',
  children: [dotIn(id)],
  clipsContent: false,
  effects: [],
  cornerRadius: 12,
  absoluteBoundingBox: box,
  absoluteRenderBounds: box,
  fills: [
    {
      type: 'SOLID',
      blendMode: 'NORMAL',
      color: { r: parseInt(colour.slice(1, 3), 16) / 255, g: 118 / 255, b: 110 / 255, a: 1 },
    },
  ],
});

/** The node `404:1` is deleted, `9:9` is a component set, `8:8` is a page, and `0:0` has nothing to draw. */
function nodeOf(id: string): Node | undefined {
  if (id === '404:1') return undefined;
  if (id === '8:8')
    return {
      ...component(id),
      type: 'SECTION',
      name: 'Chips',
      sectionContentsHidden: false,
      children: [component('8:9')],
    };
  return id === '9:9'
    ? {
        ...component(id),
        type: 'COMPONENT_SET',
        name: 'Chip',
        children: VARIANTS.map(({ id: own, name, colour }) => ({ ...component(own, colour), name })),
      }
    : component(id);
}

/** A stand-in for Figma's API, and for the other host that holds its images. */
export async function serveFigma(png: Buffer) {
  const figma = {
    png,
    version: '1',
    calls: [] as URL[],
    imageHeaders: [] as object[],
    /** Downloads after this many are never answered. */
    downloadLimit: Infinity,
    refuse: (_url: URL): Refusal | undefined => undefined,
  };
  const images = await listen((request, response) => {
    const variant = VARIANTS.find(({ id }) => request.url === `/${id}`);
    if (variant) void chipDesign({ fill: variant.colour }).then((drawn) => response.end(drawn));
    else if (figma.imageHeaders.push(request.headers) <= figma.downloadLimit) response.end(figma.png);
  });

  const answer = (
    url: URL,
  ): GetFileComponentsResponse | GetFileMetaResponse | GetFileNodesResponse | GetImagesResponse => {
    const ids = url.searchParams.get('ids')?.split(',') ?? [];
    const file = { name: 'Kit', version: figma.version, role: 'viewer', editorType: 'figma' } as const;
    if (url.pathname.endsWith('/components')) return { status: 200, error: false, meta: { components: [] } };
    if (url.pathname.endsWith('/meta'))
      return { file: { ...file, last_touched_at: '', creator: { id: '', handle: '', img_url: '' } } };
    if (url.pathname.startsWith('/v1/images/'))
      return {
        err: null,
        images: Object.fromEntries(ids.map((id) => [id, id === '0:0' ? null : `${images.url}/${id}`])),
      };
    // The published type leaves out the null that a deleted node gets.
    const nodes = Object.fromEntries(
      ids.map((id) => [
        id,
        nodeOf(id) ? { document: nodeOf(id), components: {}, componentSets: {}, schemaVersion: 0, styles: {} } : null,
      ]),
    );
    return { ...file, lastModified: '', thumbnailUrl: '', nodes: nodes as GetFileNodesResponse['nodes'] };
  };
  const api = await listen((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    figma.calls.push(url);
    const unknownToken =
      request.headers['x-figma-token'] === 'figd_right'
        ? undefined
        : { status: 403, body: { status: 403, err: 'Invalid token' } };
    const { status, body, headers }: Refusal = unknownToken ?? figma.refuse(url) ?? { status: 200, body: answer(url) };
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  return Object.assign(figma, {
    env: { FIGMA_TOKEN: 'figd_right', DESIGN_GATE_FIGMA_API: api.url },
    close: () => [api, images].forEach(({ close }) => close()),
  });
}
