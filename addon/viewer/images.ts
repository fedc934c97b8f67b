import { useEffect, useState } from 'react';
import { toHex } from '../../src/model/colour';
import type { Point } from '../../src/model/geometry';
import type { RungResult } from '../../src/model/verdict';

export type ImageUrls = RungResult['images'];

/** How a host shows the results that a page of the whole run lists. */
export interface Showing {
  urlsOf(rung: RungResult): ImageUrls;
  onShow(rung: RungResult): void;
}

/** A file keeps its name from run to run, so its address carries what it was made from. */
export function imageUrls({ images, reference, capture }: RungResult, folder: string, fallbackVersion = ''): ImageUrls {
  const version = encodeURIComponent(capture ? `${capture.hash}-${reference?.hash}` : fallbackVersion);
  return Object.fromEntries(
    Object.entries(images).map(([name, path]) => [
      name,
      `${folder}${path.split('/').map(encodeURIComponent).join('/')}?v=${version}`,
    ]),
  );
}

/** The image once it has loaded; null if it could not. */
export function useImage(url: string | undefined): HTMLImageElement | null | undefined {
  const [loaded, setLoaded] = useState<{ url: string; image: HTMLImageElement | null }>();
  useEffect(() => {
    if (!url) return undefined;
    const image = new Image();
    image.onload = () => setLoaded({ url, image });
    image.onerror = () => setLoaded({ url, image: null });
    image.src = url;
    return () => void (image.onload = image.onerror = null);
  }, [url]);
  return loaded && loaded.url === url ? loaded.image : undefined;
}

export function colourUnder(image: HTMLImageElement | null | undefined, { x, y }: Point): string | undefined {
  if (!image || x < 0 || y < 0 || x >= image.naturalWidth || y >= image.naturalHeight) return undefined;
  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  pen?.drawImage(image, -x, -y);
  try {
    const [red = 0, green = 0, blue = 0] = pen?.getImageData(0, 0, 1, 1).data ?? [];
    return toHex([red, green, blue]);
  } catch {
    // A page that was opened from disk may show its images but not read them.
    return undefined;
  }
}
