import { nameOf } from '../dom/describe';
import { queryAll } from '../dom/tree';
import { native } from '../native';
import type { Stabiliser } from './types';

const PATIENCE = 5000;
const firstSeen = new WeakMap<HTMLVideoElement, number>();

function isLoading(video: HTMLVideoElement): boolean {
  if (!firstSeen.has(video)) firstSeen.set(video, native.now());
  if (video.error || native.now() - (firstSeen.get(video) ?? 0) > PATIENCE) return false;
  const hasSource =
    video.networkState === video.NETWORK_LOADING || (!!video.currentSrc && video.networkState === video.NETWORK_IDLE);
  const willShowFrame = video.autoplay || !video.paused || video.preload !== 'none';
  return video.seeking || (hasSource && willShowFrame && video.readyState < video.HAVE_CURRENT_DATA);
}

const rewound = new WeakSet<HTMLVideoElement>();

export const videos: Stabiliser = {
  apply() {
    const playing = queryAll<HTMLVideoElement>('video').filter(
      (video) =>
        video.readyState >= video.HAVE_CURRENT_DATA &&
        (!video.paused || ((video.autoplay || video.ended) && !rewound.has(video))),
    );
    for (const video of playing) {
      rewound.add(video);
      video.pause();
      video.currentTime = 0;
    }

    return playing.length > 0;
  },
  pending: () =>
    queryAll<HTMLVideoElement>('video')
      .filter(isLoading)
      .map((video) => `the first frame of ${nameOf(video)}`),
};
