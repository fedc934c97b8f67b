import { firstLine, GateError } from '../../model/errors';
import type { Size } from '../../model/geometry';
import { suggest } from '../words';

export class ImportHung extends GateError {
  constructor(importPath: string) {
    super('import-failed', `${importPath} did not finish loading. Look for an endless loop or await at its top level.`);
  }
}

export const importFailed = (importPath: string, said: string | undefined): GateError =>
  new GateError('import-failed', `${importPath} could not be loaded: ${said}. Open the story in Storybook and fix it.`);

export const viewportOutOfRange = (size: Size, largest: number): GateError =>
  new GateError(
    'bad-parameters',
    `a viewport of ${size.width}×${size.height} px is outside 1 to ${largest} px. Mend it.`,
  );

export const unknownViewport = (key: string, known: string[]): GateError =>
  new GateError('bad-parameters', `the viewport "${key}" is not in parameters.viewport.options.${suggest(key, known)}`);

export const unknownRefName = (unknown: string, known: string[]): GateError =>
  new GateError(
    'bad-parameters',
    `ref has an entry for "${unknown}", which is neither a mode nor a state.${suggest(unknown, known)}`,
  );

export const modeAndState = (name: string | undefined, where: string): GateError =>
  new GateError('bad-parameters', `"${name}" is both a mode and a state ${where}. Rename one of them.`);

/** `allowed` is given if the global is not among them; otherwise the story overrides it. */
export function modeIgnored(mode: string | undefined, key: string, allowed?: string[]): GateError {
  const why = allowed
    ? `it is in neither globalTypes nor initialGlobals. Declare it in the preview.${suggest(key, allowed)}`
    : "the story's own globals win. Remove that global, or set the mode to { disable: true } for this story.";
  return new GateError('mode-ignored', `Storybook ignores the global "${key}" of the mode "${mode}": ${why}`);
}

export function renderHung(phase: string, timeout: number): GateError {
  const what = {
    playing: 'the play function',
    loading: 'a loader or beforeEach',
    frozen: 'a script that blocks the page',
  }[phase];
  return new GateError(
    phase === 'playing' ? 'play-hung' : 'hung',
    `${what ?? 'the render'} did not finish in ${timeout} ms. Fix what it waits for, or raise "timeout".`,
  );
}

export function previewUnusable(url: string, { status, cause }: { status?: number; cause?: unknown } = {}): GateError {
  const why = status
    ? `answered HTTP ${status}`
    : `did not start${cause ? ` (${firstLine(cause).replace(/^\w+\.\w+: /, '')})` : ''}`;
  return new GateError(
    'storybook-unreachable',
    `the preview at ${url} ${why}. Open it in a browser and mend what it reports.`,
    { cause },
  );
}

export const declaredStoryMissing = (story: string, known: string[]): GateError =>
  new GateError(
    'story-missing',
    `the config names the story "${story}", which Storybook does not have.${suggest(story, known)}`,
  );

export const storyMissing = (story: string, known: string[]): GateError =>
  new GateError('story-missing', `Storybook has no story "${story}".${suggest(story, known)}`);

export const storySkipped = (story: string): GateError =>
  new GateError('story-missing', `the parameters of ${story} skip it. Remove that, or name another story.`);
