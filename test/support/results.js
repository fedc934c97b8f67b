export const result = (id, changes = {}) => ({
  id,
  base: id,
  story: id,
  source: 'story',
  level: null,
  builtFrom: [],
  status: 'pass',
  pass: true,
  reason: '',
  renderValid: true,
  diffRatio: 0,
  threshold: 0.01,
  notes: [],
  findings: [],
  regions: [],
  reference: null,
  images: {},
  ...changes,
});

export const FAILED = { status: 'fail', pass: false, reason: 'regions: 1 region differs from the baseline' };
export const UNREFERENCED = { status: 'skipped', pass: null, reason: 'no-reference', diffRatio: null };

export const verdictOf = (rungs, changes = {}) => ({
  version: 1,
  head: null,
  generatedAt: '2026-03-01T09:30:00.000Z',
  overall: rungs.some(({ pass }) => pass === false) ? 'fail' : 'pass',
  errors: [],
  rungs,
  ...changes,
});
