import { conceal } from './conceal';
import { watchActivity } from './activity';
import { readMarkupAndRules, readSource } from './contents';
import { focusControl, pointOnControl } from './control';
import { elementAt, expandAll, isInline, readElement } from './declarations';
import { undoAll } from './dom/undo';
import { firstFatal, watchFaults } from './faults';
import { holdEvents, holdScrollEvents, installEventHold, resumeEvents } from './hold-events';
import { occlusionOf } from './invariants/occlusion';
import { measure, readDetail } from './measure';
import { learnFaces, probeFace, wantedFaces } from './measure/faces';
import { fitExport } from './measure/fit-export';
import { pageFamilies } from './measure/fonts';
import { layOut } from './measure/lay-out';
import { iframeAt } from './measure/scrollers';
import { valuesOf } from './patch';
import { canScroll, shownInViewport, scrollStops, scrollTo, shownLines } from './scroll';
import { addHistoryEntry, forgetSession, readSession, restoreSession } from './session';
import { movedSince, step } from './settle';
import { stabilisers } from './stabilisers';
import { noteSvgFile } from './stabilisers/svg-images';
import { describeStories, type Described } from './storybook/describe';
import { keepProgressLocal, quietenStorybook } from './storybook/features';
import { connect } from './storybook/preview';
import { listenToStorybook, renderPhase, renderStory, unmountStory } from './storybook/render';
import { rememberPristinePage, type Residue } from './storybook/residue';
import { clock } from './time/clock';
import { installTime } from './time/install';
import { followTokens, hideSubject, paintedUnder, readPainted, tokensBehind, traceEdits, tryStyles } from './trial';
import { closeScroller, openScroller, readTile, reveal } from './unroll';

let resetPage: (() => Residue) | undefined;

export interface InstallOptions {
  epoch: number;
  /** The top page is a Storybook, where time starts with each story and not with the document. */
  storybook: boolean;
  /** What a login left in session storage, which a browser context does not carry. */
  session?: [key: string, value: string][];
}

/** All that the engine can ask of a page. Each method takes one argument; arguments and results are JSON. */
export const api = {
  install({ epoch, storybook, session }: InstallOptions): void {
    installTime(epoch);
    if (session && window === window.top) restoreSession(session);
    if (storybook && window === window.top) quietenStorybook();
    installEventHold();
    watchActivity();
    watchFaults();
    for (const stabiliser of stabilisers) stabiliser.install?.();
    if (!storybook || window !== window.top) clock.start();
    if (!storybook) clock.setLive(false);
  },

  async bootStorybook(): Promise<void> {
    const { channel } = await connect();
    keepProgressLocal(channel);
    listenToStorybook(channel);
  },

  /** Loads a story file. What the page holds then is what each of the file's stories must find. */
  async describeStories(request: Parameters<typeof describeStories>[0]): Promise<Described[]> {
    const described = await describeStories(request);
    resetPage ??= rememberPristinePage();
    return described;
  },

  /** Unmounts the story and resets what it changed. */
  async releaseStory(): Promise<Residue> {
    const loops = clock.hasLoops();
    undoAll();
    await unmountStory();
    const residue = resetPage?.() ?? { lasting: true, heap: 0 };
    return { ...residue, lasting: residue.lasting || loops };
  },

  /** Lets timers run while a request is open only if a service worker may be waiting for one of them. */
  awaitNetwork: (): void => clock.setLive(!!navigator.serviceWorker?.controller),
  resumeTime: (): void => clock.resume(),
  beforeInput: (): void => clock.nudge(),
  conceal,
  focusControl,
  pointOnControl,
  forgetSession,
  addHistoryEntry,
  readSession,
  holdEvents,
  resumeEvents,
  renderStory,
  unmountStory,
  renderPhase,
  firstFatal,
  step,
  noteSvgFile,
  scrollStops,
  scrollTo,
  canScroll,
  shownInViewport,
  shownLines,
  holdScrollEvents,
  readSource,
  readMarkupAndRules,
  readDetail,
  iframeAt,
  openScroller,
  reveal,
  readTile,
  closeScroller,
  movedSince,
  fitExport,
  layOut,
  hideSubject,
  readPainted,
  paintedUnder,
  tryStyles,
  tokensBehind,
  traceEdits,
  valuesOf,
  followTokens,
  expandAll,
  elementAt,
  isInline,
  readElement,
  pageFamilies,
  wantedFaces,
  probeFace,
  learnFaces,
  measure,
  occlusionOf,
};

export type PageApi = typeof api;

declare global {
  interface Window {
    __designGate: PageApi;
  }
}
