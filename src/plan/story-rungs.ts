import { isDeepStrictEqual } from 'node:util';
import type { StorySetup } from '../capture/storybook/story-capturer';
import type { StoryEntry } from '../capture/storybook/story-index';
import type { DeclaredRung } from '../model/config';
import type { Problem } from '../model/errors';
import { colorScheme, storyParameters, type Action, type StoryParameters } from '../model/parameters';
import { DEFAULT_VIEWPORT, planFrom, rungId, scalarsIn, type Rung } from '../model/rung';
import type { Finding } from '../model/verdict';
import type { Measurement } from '../page/measure';
import type { StoryDescription } from '../page/storybook/describe';
import type { Globals } from '../page/storybook/preview';
import { problemOf } from '../wording/errors/run';
import { modeAndState, modeIgnored } from '../wording/errors/storybook';
import { connectFileDamaged, whyUnlinked } from '../wording/links';
import { parseInput } from '../wording/parse-input';
import {
  BROWSER_KEYS,
  browserSettings,
  CHROMATIC_MASKS,
  chromaticParameters,
  ignoredKeys,
  type Chromatic,
} from './chromatic';
import type { CodeConnect } from './code-connect/code-connect';
import type { Means } from './sets/recipes';
import { checkRefNames, namesOf, refFor, type Variant } from './variants';
import { resolveViewport } from './viewport';

export interface StoryRung extends StorySetup {
  /** Why it must not be captured. */
  problem?: Problem;
}

function modesOf(options: StoryParameters, chromatic: Chromatic): [string | undefined, Globals][] {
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
  const isForBrowser = (key: string): boolean =>
    ['viewport', 'colorScheme'].includes(key) || (BROWSER_KEYS.includes(key) && !allowedGlobals.includes(key));
  for (const [key, value] of Object.entries(globals).filter(([name]) => !isForBrowser(name))) {
    if (!allowedGlobals.includes(key)) return problemOf(modeIgnored(mode, key, allowedGlobals));
    if (key in storyGlobals && !isDeepStrictEqual(storyGlobals[key], value)) return problemOf(modeIgnored(mode, key));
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

function overflowFindings({ page, viewport }: Measurement): Finding[] {
  const text = `the story is ${page.width} px wide in a viewport of ${viewport.width} px, so it scrolls sideways`;
  return page.width > viewport.width ? [{ rule: 'too-wide', severity: 'warn', text }] : [];
}

/** A mode with another viewport is another design. */
function withFirstMode(rung: Rung, first: Rung | undefined): Rung {
  if (!first || first === rung || !isDeepStrictEqual(first.viewport, rung.viewport)) return rung;
  const { id, mode, figmaUrl, rules } = first;
  return { ...rung, rules: { ...rung.rules, first: { id, mode, figmaUrl, ref: rules.ref, globals: rules.globals } } };
}

/** A mode and a state of a story. */
interface Variation extends Variant {
  globals: Globals;
  actions: Action[];
}

export interface StoryPlan extends Pick<StoryParameters, 'variants'> {
  rungs: StoryRung[];
  /** What more rungs can be made from, and how. */
  means: Means;
  rungFor(variation: Variation): StoryRung;
}

/** One rung for each mode, at rest and in each state. Undefined if the story is skipped. */
export function planStory(
  entry: StoryEntry,
  described: StoryDescription,
  declared?: DeclaredRung,
  connect?: Pick<CodeConnect, 'linkFor'>,
): StoryPlan | undefined {
  const where = `of ${entry.id} (${entry.importPath})`;
  const options: StoryParameters = {
    ...parseInput(storyParameters, described.designGate ?? {}, 'bad-parameters', `parameters.designGate ${where}`),
    ...declared,
  };
  const chromatic = parseInput(
    chromaticParameters,
    described.chromatic ?? {},
    'bad-parameters',
    `parameters.chromatic ${where}`,
  );
  if (options.skip ?? chromatic.disableSnapshot ?? chromatic.disable) return undefined;

  const isLinked = typeof options.ref === 'string' || options.ref === false || described.designLinks.length > 0;
  const connected = connect?.linkFor(entry, scalarsIn(described.args ?? {}));
  const link = connected?.kind === 'link' ? connected : undefined;
  if (!isLinked && connected?.kind === 'damaged') throw connectFileDamaged(connected.problem);
  const story = {
    ...described,
    ...(link && !isLinked && { designLinks: [{ url: link.url }], args: link.args }),
    ...(options.ref === false && { designLinks: [] }),
  };
  const unlinked =
    isLinked || !connected || connected.kind === 'link' || connected.kind === 'damaged'
      ? undefined
      : whyUnlinked(connected);

  const modes = modesOf(options, chromatic);
  const states: [string | undefined, Action[]][] = [[undefined, []], ...Object.entries(options.states ?? {})];
  const shared = modes.find(([mode]) => mode && states.some(([state]) => state?.toLowerCase() === mode.toLowerCase()));
  if (shared) throw modeAndState(shared[0], where);

  const variants = modes.flatMap(([mode, globals], index) =>
    states.map(([state, actions]) => ({ mode, state, globals, actions, firstMode: index === 0, resting: !state })),
  );
  checkRefNames(options.ref, variants);
  const base = declared?.id ?? entry.id;
  const varied = story.allowedGlobals.filter(
    (key) => key !== 'viewport' && modes.some(([, globals]) => key in globals),
  );

  const first = { firstMode: true, resting: true, mode: modes[0]?.[0] };
  const plainRef = typeof options.ref === 'string' ? options.ref : undefined;
  const sharedLink = plainRef ? planFrom(options, plainRef).figmaUrl : designLinkFor(story, first, variants);

  const rungFor = (variant: Variation): StoryRung => {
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
    // In our own modes, a declared global is the project's alone.
    const forBrowser = Object.entries(globals).filter(([key]) => !options.modes || !story.allowedGlobals.includes(key));
    const { media, device } = browserSettings(
      chromatic,
      Object.fromEntries(forBrowser),
      story.allowedGlobals,
      `the mode "${mode}" ${where}`,
    );
    return {
      rung: {
        id: rungId(base, mode, state),
        base,
        source: 'story',
        story: entry.id,
        title: `${entry.title}/${entry.name}`,
        component: entry.title,
        toolbar: varied.length
          ? Object.fromEntries(varied.map((key) => [key, globals[key] ?? story.initialGlobals[key] ?? null]))
          : undefined,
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
        rules: {
          ...planned.rules,
          sharedLink,
          args: scalarsIn(story.args ?? {}),
          connected: link?.properties,
          lacking: link?.lacking,
          unlinked,
          globals: scalarsIn({ ...story.storyGlobals, ...globals }),
          firstMode: variant.firstMode,
          hasEveryVariant: !!options.variants || undefined,
        },
      },
      globals: Object.fromEntries(Object.entries(globals).filter(([key]) => story.allowedGlobals.includes(key))),
      screen: { viewport, colorScheme: scheme ?? 'light', ...(media && { media }) },
      device,
      now: options.now,
      options: {
        actions,
        crop: options.crop,
        unroll: options.unroll,
        width: options.width,
        inViewport: chromatic.cropToViewport ?? undefined,
        inspect: (measured) => [
          ...ignoredKeys(chromatic),
          ...(viewport === DEFAULT_VIEWPORT ? [] : overflowFindings(measured)),
        ],
        delay: chromatic.delay ?? 0,
        mask: [...[options.mask ?? []].flat(), ...(chromatic.ignoreSelectors ?? []), ...CHROMATIC_MASKS],
      },
      problem: ignoredGlobal(mode, globals, story),
    };
  };
  const rungs = variants.map(rungFor);
  const { args = {}, argKinds = {}, toolbar = {} } = described;
  return {
    rungFor,
    variants: options.variants,
    means: { args: scalarsIn(args), argKinds, toolbar, modes, props: link?.props ?? [], states: options.states },
    rungs: rungs.map((one) => ({
      ...one,
      rung: withFirstMode(one.rung, rungs.find(({ rung }) => rung.state === one.rung.state)?.rung),
    })),
  };
}
