import { nameOf } from '../dom/describe';
import { queryAll, watchShadowRoots } from '../dom/tree';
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
  const unpainted = awaitingFrame.has(video) && video.videoWidth > 0 && video.checkVisibility();
  return video.seeking || unpainted || (hasSource && willShowFrame && video.readyState < video.HAVE_CURRENT_DATA);
}

const awaitingFrame = new WeakSet<HTMLVideoElement>();

/** Seeking back is not enough: a server without range requests allows none. So a video's time never starts. */
function holdStill({ target }: Event): void {
  if (!(target instanceof HTMLVideoElement)) return;
  target.defaultPlaybackRate = target.playbackRate = 0;
  if (!target.autoplay && target.paused) return;
  awaitingFrame.add(target);
  target.requestVideoFrameCallback(() => awaitingFrame.delete(target));
}

const watch = (root: Document | ShadowRoot): void => root.addEventListener('loadstart', holdStill, true);

export const videos: Stabiliser = {
  install() {
    watch(document);
    watchShadowRoots(watch);
  },
  apply() {
    // Those that a script has set going again.
    const playing = queryAll<HTMLVideoElement>('video').filter((video) => !video.paused && video.playbackRate !== 0);
    for (const video of playing) video.currentTime = video.playbackRate = 0;
    return playing.length > 0;
  },
  pending: () =>
    queryAll<HTMLVideoElement>('video')
      .filter(isLoading)
      .map((video) => `the first frame of ${nameOf(video)}`),
};
