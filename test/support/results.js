export const result = (id, changes = {}) => ({
  id,
  base: id,
  story: id,
  source: 'story',
  level: null,
  builtFrom: [],
  status: 'pass',
  pass: true,
  code: '',
  reason: '',
  renderValid: true,
  diffRatio: 0,
  threshold: 0.01,
  changes: [],
  notes: [],
  findings: [],
  regions: [],
  reference: null,
  images: {},
  ...changes,
});

export const FAILED = {
  status: 'fail',
  pass: false,
  code: 'regions',
  reason: 'regions: 1 region differs from the baseline',
};
export const UNREFERENCED = {
  status: 'skipped',
  pass: null,
  code: 'no-reference',
  reason: 'no-reference',
  diffRatio: null,
};

export const verdictOf = (rungs, changes = {}) => ({
  version: 1,
  head: null,
  generatedAt: '2026-03-01T09:30:00.000Z',
  overall: rungs.some(({ pass }) => pass === false) ? 'fail' : 'pass',
  errors: [],
  causes: [],
  rungs,
  ...changes,
});
