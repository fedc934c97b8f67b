// The pages that each release has signed off in test/fixtures/stored-by/. They have no text, so any browser draws them alike.
const box = (css, inside = '') =>
  `<div class="box" style="width: 120px; height: 48px; background: #0f766e; ${css}">${inside}</div>`;

export const upgradePages = ({
  corner = 'top: 16px; left: 16px',
  thumb = '#0f766e',
  radius = 4,
  ring = 'none',
} = {}) => ({
  plain: box(''),
  toast: box(`position: fixed; ${corner}`),
  scroller: `<style>.box::-webkit-scrollbar { width: 8px } .box::-webkit-scrollbar-thumb { background: ${thumb} }</style>${box('overflow: auto; background: #e2e8f0', '<div style="height: 300px"></div>')}`,
  backdrop: `<div style="height: calc(100vh - 32px); background: #1e293b">${box('')}</div>`,
  instead: box(`outline: ${ring}; outline-offset: 4px`),
  diverged: box(`border-radius: ${radius}px`),
});

export const modesOf = (pages) => ({
  parameters: {
    designGate: { modes: Object.fromEntries(Object.entries(pages).map(([name, markup]) => [name, { markup }])) },
  },
});
