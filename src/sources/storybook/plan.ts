import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Screen } from '../../browser/tab';
import type { Direction } from '../../capture/direction';
import type { DeclaredRung } from '../../model/config';
import { GateError, type Problem } from '../../model/errors';
import { colorScheme, storyParameters, type Action, type StoryParameters } from '../../model/parameters';
import { parseInput } from '../../model/parse';
import { planFrom, rungId, type Rung } from '../../model/rung';
import { suggest } from '../../model/words';
import type { StoryDescription } from '../../page/storybook/describe';
import type { Globals } from '../../page/storybook/preview';
import { checkRefNames, namesOf, refFor, type Variant } from '../variants';
import type { StoryEntry } from './story-index';
import { resolveViewport } from './viewport';

const chromaticParameters = z.object({
  modes: z.record(z.string(), z.record(z.string(), z.unknown())).nullish(),
  viewports: z.array(z.number()).nullish(),
  delay: z.number().min(0).max(60_000).nullish(),
  disableSnapshot: z.boolean().nullish(),
  disable: z.boolean().nullish(),
  ignoreSelectors: z.array(z.string()).nullish(),
});
const CHROMATIC_MASKS = ['.chromatic-ignore', '[data-chromatic=ignore]'];
/** Keys of a mode that the browser applies, so they need not be Storybook globals. */
const BROWSER_KEYS = ['viewport', 'colorScheme'];

export interface StoryRung {
  rung: Rung;
  globals: Globals;
  screen: Omit<Screen, 'density'>;
  now?: string;
  pose: Pick<Direction, 'actions' | 'mask' | 'crop' | 'unroll' | 'width' | 'delay' | 'inspect'>;
  /** Why it must not be captured. */
  problem?: Problem;
}

function modesOf(
  options: StoryParameters,
  chromatic: z.infer<typeof chromaticParameters>,
): [string | undefined, Globals][] {
  const byWidth = Object.fromEntries((chromatic.viewports ?? []).map((width) => [`${width}px`, { viewport: width }]));
  const modes = Object.entries<Globals>(options.modes ?? chromatic.modes ?? byWidth)
    .filter(([, globals]) => globals.disable !== true)
    .map(([name, { disable: _disable, ...globals }]): [string, Globals] => [name, globals]);
  return modes.length ? modes : [[undefined, {}]];
}

function ignoredGlobal(
  mode: string | undefined,
  globals: Globals,
  { allowedGlobals, storyGlobals }: StoryDescription,
): Problem | undefined {
  for (const [key, value] of Object.entries(globals).filter(([name]) => !BROWSER_KEYS.includes(name))) {
    const ignored = (why: string): Problem => ({
      code: 'mode-ignored',
      text: `Storybook ignores the global "${key}" of the mode "${mode}": ${why}`,
    });
    if (!allowedGlobals.includes(key))
      return ignored(
        `it is in neither globalTypes nor initialGlobals. Declare it in the preview.${suggest(key, allowedGlobals)}`,
      );
    if (key in storyGlobals && !isDeepStrictEqual(storyGlobals[key], value))
      return ignored(
        `the story's own globals win. Remove that global, or set the mode to { disable: true } for this story.`,
      );
  }
  return undefined;
}

function designLinkFor({ designLinks }: StoryDescription, variant: Variant, variants: Variant[]): string | undefined {
  const isFor = (other: Variant, name = ''): boolean =>
    namesOf(other).some((own) => own.toLowerCase() === name.toLowerCase());
  const plain =
    variant.firstMode && variant.resting
      ? designLinks.find(({ name }) => !variants.some((other) => isFor(other, name)))
      : undefined;
  return (designLinks.find(({ name }) => isFor(variant, name)) ?? plain)?.url;
}

/** One rung for each mode, at rest and in each state. */
export function planStory(entry: StoryEntry, story: StoryDescription, declared?: DeclaredRung): StoryRung[] {
  const where = `of ${entry.id} (${entry.importPath})`;
  const options: StoryParameters = {
    ...parseInput(storyParameters, story.designGate ?? {}, 'bad-parameters', `parameters.designGate ${where}`),
    ...declared,
  };
  const chromatic = parseInput(
    chromaticParameters,
    story.chromatic ?? {},
    'bad-parameters',
    `parameters.chromatic ${where}`,
  );
  if (options.skip ?? chromatic.disableSnapshot ?? chromatic.disable) return [];

  const modes = modesOf(options, chromatic);
  const states: [string | undefined, Action[]][] = [[undefined, []], ...Object.entries(options.states ?? {})];
  const shared = modes.find(([mode]) => mode && states.some(([state]) => state?.toLowerCase() === mode.toLowerCase()));
  if (shared)
    throw new GateError('bad-parameters', `"${shared[0]}" is both a mode and a state ${where}. Rename one of them.`);

  const variants = modes.flatMap(([mode, globals], index) =>
    states.map(([state, actions]) => ({ mode, state, globals, actions, firstMode: index === 0, resting: !state })),
  );
  checkRefNames(options.ref, variants);
  const base = declared?.id ?? entry.id;

  return variants.map((variant) => {
    const { mode, state, globals, actions } = variant;
    const inMode = 'viewport' in globals;
    const viewport = resolveViewport(
      inMode ? globals.viewport : (story.storyGlobals.viewport ?? story.initialGlobals.viewport),
      story.viewport,
      inMode,
    );
    const scheme = story.allowedGlobals.includes('colorScheme')
      ? colorScheme.optional().catch(undefined).parse(globals.colorScheme)
      : parseInput(
          colorScheme.optional(),
          globals.colorScheme,
          'bad-parameters',
          `colorScheme in the mode "${mode}" ${where}`,
        );
    const planned = planFrom(options, refFor(options.ref, variant));
    return {
      rung: {
        id: rungId(base, mode, state),
        base,
        source: 'story',
        story: entry.id,
        mode,
        state,
        viewport,
        colorScheme: scheme,
        theme:
          globals.theme === undefined
            ? undefined
            : typeof globals.theme === 'string'
              ? globals.theme
              : JSON.stringify(globals.theme),
        importPath: entry.importPath,
        files: declared?.files,
        ...planned,
        figmaUrl: planned.figmaUrl ?? designLinkFor(story, variant, variants),
      },
      globals: Object.fromEntries(Object.entries(globals).filter(([key]) => story.allowedGlobals.includes(key))),
      screen: { viewport, colorScheme: scheme ?? 'light' },
      now: options.now,
      pose: {
        actions,
        crop: options.crop,
        unroll: options.unroll,
        width: options.width,
        delay: chromatic.delay ?? 0,
        mask: [...[options.mask ?? []].flat(), ...(chromatic.ignoreSelectors ?? []), ...CHROMATIC_MASKS],
      },
      problem: ignoredGlobal(mode, globals, story),
    };
  });
}
