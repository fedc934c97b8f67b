import { nameOf } from '../dom/describe';
import { queryAll } from '../dom/tree';
import type { Stabiliser } from './types';

export const images: Stabiliser = {
  network: true,
  apply() {
    for (const lazy of queryAll<HTMLImageElement>('img[loading=lazy], iframe[loading=lazy]')) lazy.loading = 'eager';
    // Otherwise the first frame after loading may leave the image out.
    for (const image of queryAll<HTMLImageElement>('img[decoding=async]')) image.decoding = 'sync';
  },
  pending: () =>
    queryAll<HTMLImageElement>('img')
      .filter((image) => !image.complete)
      .map((image) => `the image ${nameOf(image)}`),
};
