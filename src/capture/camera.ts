import type { Tab } from '../browser/tab';
import type { Capture } from '../model/capture';
import type { System } from '../model/config';
import { GateError, messageOf } from '../model/errors';
import type { Aim } from './aim';
import { despiteReloads, RenderFault, wasReloaded } from './fault';
import { WrongDensity } from './expose';

/** How a source of rungs lets the engine capture one of them. */
export interface Camera {
  /** The system that draws it. */
  system(): Promise<System>;
  /** A quick capture in a page that has served other rungs, if there is such a page. */
  glance?(aim: Aim): Promise<Capture | undefined>;
  /** A capture in a clean page. */
  shoot(aim: Aim): Promise<Capture>;
}

/** Says whose fault an error during a capture is: the UI's is returned, and any other is thrown. */
export function blame(error: unknown, tab: Tab | undefined): RenderFault {
  if (error instanceof RenderFault) return error;
  if (error instanceof GateError) throw error;
  if (tab ? !tab.renderer.browser.isConnected() : /has been closed/.test(messageOf(error)))
    throw new GateError(
      'browser-lost',
      'the browser went away during the capture. Check its memory or its server, and run again.',
      { cause: error },
    );
  if (tab && !tab.alive)
    return new RenderFault(
      'page-crashed',
      'the page crashed, most often for lack of memory. Look for a runaway allocation in the UI.',
    );
  if (wasReloaded(error))
    return new RenderFault(
      'navigated',
      'the page kept navigating away during the capture. Stop the story from following a link or submitting a form.',
    );
  throw error;
}

/** Repeats `attempt` where nothing was captured yet: after a reload by the server, or at the scale that was found. */
export function untilTaken(aim: Aim, attempt: (aim: Aim) => Promise<Capture>): Promise<Capture> {
  return despiteReloads(() => attempt(aim)).catch((error: unknown) => {
    if (error instanceof WrongDensity) return untilTaken(error.aim, attempt);
    throw error;
  });
}
