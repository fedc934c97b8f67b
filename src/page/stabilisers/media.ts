import { unnoticed } from '../activity';
import { nameOf } from '../dom/describe';
import { queryAll, watchShadowRoots } from '../dom/tree';
import { native } from '../native';
import type { Stabiliser } from './types';

const PATIENCE = 5000;
const firstSeen = new WeakMap<HTMLMediaElement, number>();
const awaitingFrame = new WeakSet<HTMLVideoElement>();
const redrawn = new WeakSet<HTMLMediaElement>();

const allMedia = (): HTMLMediaElement[] => queryAll<HTMLMediaElement>('video, audio');

function isLoading(media: HTMLMediaElement): boolean {
  if (!firstSeen.has(media)) firstSeen.set(media, native.now());
  if (media.error || native.now() - (firstSeen.get(media) ?? 0) > PATIENCE) return false;
  const hasSource =
    media.networkState === media.NETWORK_LOADING || (!!media.currentSrc && media.networkState === media.NETWORK_IDLE);
  const willLoad = media.autoplay || !media.paused || media.preload !== 'none';
  const unpainted =
    media instanceof HTMLVideoElement && awaitingFrame.has(media) && media.videoWidth > 0 && media.checkVisibility();
  return media.seeking || unpainted || (hasSource && willLoad && media.readyState < media.HAVE_CURRENT_DATA);
}

/** Seeking back is not enough: a server without range requests allows none. So their time never starts. */
function holdStill({ target }: Event): void {
  if (!(target instanceof HTMLMediaElement)) return;
  target.defaultPlaybackRate = target.playbackRate = 0;
  redrawn.delete(target);
  if (!(target instanceof HTMLVideoElement) || (!target.autoplay && target.paused)) return;
  awaitingFrame.add(target);
  target.requestVideoFrameCallback(() => awaitingFrame.delete(target));
}

/** The browser's own controls fade and spin where no script can reach. Taking them away for a moment ends that. */
function redrawControls(media: HTMLMediaElement): void {
  redrawn.add(media);
  unnoticed(() => {
    media.controls = false;
    media.getBoundingClientRect();
    media.controls = true;
  });
}

const watch = (root: Document | ShadowRoot): void => root.addEventListener('loadstart', holdStill, true);

export const media: Stabiliser = {
  install() {
    watch(document);
    watchShadowRoots(watch);
  },
  apply() {
    // Those that a script has set going again.
    const playing = allMedia().filter(({ paused, playbackRate }) => !paused && playbackRate !== 0);
    for (const one of playing) one.currentTime = one.playbackRate = 0;
    return playing.length > 0;
  },
  pending: () =>
    allMedia()
      .filter(isLoading)
      .map((one) => `the start of ${nameOf(one)}`),
  finish() {
    const fresh = allMedia().filter((one) => one.controls && !redrawn.has(one));
    fresh.forEach(redrawControls);
    return fresh.map((one) => `the controls of ${nameOf(one)}`);
  },
};
