import type { PageFault } from '../../model/capture';
import { firstLine, GateError } from '../../model/errors';
import { formatSize, type Size } from '../../model/geometry';
import { listSome } from '../words';

const INSTALL_BROWSER =
  'Install one with `design-gate install-browser`, or set DESIGN_GATE_BROWSER to a Chromium executable.';

const ACTION_OBSTACLES = {
  covered: 'another element covers it',
  absent: 'no such element became visible and enabled',
  refused: 'it does not take that input',
};

export const badActionSelector = (selector: string | undefined): GateError =>
  new GateError('bad-selector', `"${selector}" is not a CSS selector. Mend it.`);

export const actionFailed = (
  type: string,
  selector: string | undefined,
  why: keyof typeof ACTION_OBSTACLES,
): GateError =>
  new GateError(
    'action-failed',
    `could not ${type} ${selector ? `"${selector}"` : 'the component'}: ${ACTION_OBSTACLES[why]}. Mend the UI or the action.`,
  );

export const browserLost = (cause: unknown): GateError =>
  new GateError(
    'browser-lost',
    'the browser went away during the capture. Check its memory or its server, and run again.',
    { cause },
  );

export const pageCrashed = (): GateError =>
  new GateError(
    'page-crashed',
    'the page crashed, most often for lack of memory. Look for a runaway allocation in the UI.',
  );

export const navigatedAway = (): GateError =>
  new GateError(
    'navigated',
    'the page kept navigating away during the capture. Stop the story from following a link or submitting a form.',
  );

export const badMaskOrCrop = (selector: string): GateError =>
  new GateError('bad-selector', `"${selector}" is not a CSS selector. Mend the mask or the crop.`);

export const cropMissing = (selector: string): GateError =>
  new GateError('crop-missing', `nothing visible matches the crop "${selector}". Mend the UI or the selector.`);

export const frozenInCapture = (): GateError =>
  new GateError('hung', 'the page stopped responding during its capture. Look for an endless loop in the UI.');

export const unsettled = (timeout: number, moving: string[]): GateError =>
  new GateError(
    'unsettled',
    `the page was still changing after ${timeout} ms: ${listSome(moving)}. Stop that in the story, mask it, or raise "timeout".`,
  );

export const frozen = (timeout: number): GateError =>
  new GateError('hung', `the page stopped responding for ${timeout} ms. Look for an endless loop in the UI.`);

export const noBrowser = (chosen: string | undefined): GateError =>
  new GateError(
    'capture-unavailable',
    `${chosen ? `there is no browser at ${chosen}` : 'no Chromium was found'}. ${INSTALL_BROWSER}`,
  );

export const cancelled = (): GateError => new GateError('cancelled', 'the run was cancelled.');

export const noDiffer = (cause: unknown): GateError =>
  new GateError(
    'differ-unavailable',
    `odiff did not run (${firstLine(cause)}). Install it with \`npm install --include=optional odiff-bin\`.`,
    { cause },
  );

export const noBrowserServer = (cause: unknown): GateError =>
  new GateError(
    'capture-unavailable',
    `the browser server did not answer (${firstLine(cause)}). Start it with \`design-gate serve-browser\`, in the same release as here.`,
    { cause },
  );

export const browserNotStarted = (program: string | undefined, cause: unknown): GateError =>
  new GateError('capture-unavailable', `${program} did not start (${firstLine(cause)}). ${INSTALL_BROWSER}`, { cause });

export const browserDisabled = (): GateError =>
  new GateError('capture-unavailable', 'FORGE_DISABLE_PLAYWRIGHT is set. Unset it to check this criterion.');

const IN_UI = 'Fix it in the UI.';
const IN_STORYBOOK = 'Open it in Storybook and fix it.';
const PAGE_FAULTS = {
  error: ['uncaught-error', 'an error was not caught', IN_UI],
  rejection: ['uncaught-error', 'a promise was rejected and not handled', IN_UI],
  storyThrewException: ['story-threw', 'the story threw', IN_STORYBOOK],
  storyErrored: ['story-threw', 'the story could not be rendered', IN_STORYBOOK],
  playFunctionThrewException: ['play-failed', 'the play function failed', IN_STORYBOOK],
  storyMissing: ['story-missing', 'Storybook cannot find the story', IN_STORYBOOK],
} as const;

export function faultInPage({ event, message }: PageFault): GateError {
  const [code, what, step] = PAGE_FAULTS[event];
  return new GateError(code, `${what}: ${message.replace(/\.$/, '')}. ${step}`);
}

export const fatalIncident = (code: 'console-error' | 'failed-request', text: string): GateError =>
  new GateError(code, `${text}. ${IN_UI}`);

export const tooSmall = (size: Size, least: number): GateError =>
  new GateError(
    'too-small',
    `the render is ${formatSize(size)} px, under ${least} px. If that is intended, set allowBlank.`,
  );

export const blank = (colour: string): GateError =>
  new GateError('blank', `the render is one flat colour (${colour}). If painting nothing is intended, set allowBlank.`);

const TOOL_AT_FAULT = 'The capture tool is at fault: run again.';

export const emptyCapture = (bytes: number): GateError =>
  new GateError('empty-capture', `the screenshot holds only ${bytes} bytes. ${TOOL_AT_FAULT}`);

export const undecodable = (cause?: unknown): GateError =>
  new GateError(
    'undecodable',
    `the screenshot ${cause ? `does not decode (${firstLine(cause)})` : 'is not a PNG'}. ${TOOL_AT_FAULT}`,
  );
