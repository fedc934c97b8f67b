import type { Results } from '../../addon/panel/types';
import type { ImageUrls } from '../../addon/viewer/images';
import type { RungResult } from '../../src/model/verdict';

export const STORY = 'atoms-badge--paid';

function badge(fill: string, ink: string, width = 128): string {
  const text = `<text x="50%" y="32" text-anchor="middle" font-family="sans-serif" font-size="24" fill="${ink}">Paid</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="48"><path d="M0 0h999v48H0z" fill="#fff"/><rect width="100%" height="48" rx="24" fill="${fill}"/>${text}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export const PICTURES = {
  design: badge('#dcfce7', '#166534'),
  drifted: badge('#bbf7d0', '#166534'),
  diff: badge('#e11d48', '#dddddd'),
  wide: badge('#dcfce7', '#166534', 260),
};

/** In these examples an image's path is already its address. */
export const urlsOf = ({ images }: RungResult): ImageUrls => images;

export const passing: RungResult = {
  id: STORY,
  base: STORY,
  story: STORY,
  source: 'story',
  level: 'atom',
  builtFrom: [],
  status: 'pass',
  pass: true,
  code: '',
  reason: '',
  renderValid: true,
  diffRatio: 0.0062,
  threshold: 0.05,
  changes: [],
  notes: [],
  findings: [],
  regions: [],
  figmaUrl: 'https://www.figma.com/design/0000000000000000000000/?node-id=1-2',
  reference: { kind: 'export', path: `design-ref/${STORY}@2x.png`, hash: 'design', madeAt: '2026-03-01T09:30:00Z' },
  images: { reference: PICTURES.design, candidate: PICTURES.design },
  capture: {
    width: 128,
    height: 48,
    hash: 'capture',
    scale: 2,
    crop: 'box',
    origin: { x: 0, y: 0 },
    background: '#ffffff',
    browser: 'Chromium',
    at: '2026-03-02T10:00:00Z',
  },
};

const whole = { x: 0, y: 0, width: 128, height: 48 };

export const failing: RungResult = {
  ...passing,
  status: 'fail',
  pass: false,
  code: 'regions',
  reason: 'regions: 1 region differs from the export, though the ratio (0.0062) is within the threshold of 0.05',
  regions: [whole],
  notes: [
    {
      by: 'critic',
      box: whole,
      text: 'span.badge "Paid": background #dcfce7 → #bbf7d0 (should be var(--success-fill))',
    },
  ],
  findings: [
    {
      rule: 'shadow-clipped',
      severity: 'warn',
      text: 'the overflow of div.cell cuts 2 px off the shadow of span.badge "Paid"',
    },
  ],
  images: { reference: PICTURES.design, candidate: PICTURES.drifted, diff: PICTURES.diff },
};

export const uncompared = {
  reference: null,
  diffRatio: null,
  threshold: null,
  figmaUrl: undefined,
} satisfies Partial<RungResult>;

export const resultsOf = (...rungs: RungResult[]): Results => ({
  state: 'ready',
  verdict: {
    version: 1,
    head: null,
    generatedAt: '2026-03-02T10:00:00Z',
    overall: rungs.every(({ pass }) => pass !== false) ? 'pass' : 'fail',
    errors: [],
    causes: [],
    rungs,
  },
});
