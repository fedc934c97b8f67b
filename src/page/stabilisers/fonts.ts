import type { Stabiliser } from './types';

export const fonts: Stabiliser = {
  network: true,
  pending: () =>
    document.fonts.status === 'loading'
      ? [...document.fonts].filter(({ status }) => status === 'loading').map(({ family }) => `the font ${family}`)
      : [],
};
