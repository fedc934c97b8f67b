import * as z from 'zod';
import type { Device, Media } from '../capture/browser/tab';
import { languageTag } from '../model/config';
import type { Finding } from '../model/verdict';
import type { Globals } from '../page/storybook/preview';
import { parseInput } from '../wording/parse-input';

const mediaKeys = z.object({
  media: z.enum(['print', 'screen']).nullish(),
  forcedColors: z.enum(['active', 'none']).nullish(),
  prefersReducedMotion: z.enum(['reduce', 'no-preference']).nullish(),
});
const deviceKeys = z.object({ locale: languageTag.nullish(), hasTouch: z.boolean().nullish() });

/** `parameters.chromatic`, as far as it is honoured. */
export const chromaticParameters = z.looseObject({
  ...mediaKeys.shape,
  modes: z.record(z.string(), z.record(z.string(), z.unknown())).nullish(),
  viewports: z.array(z.number()).nullish(),
  delay: z.number().min(0).max(60_000).nullish(),
  disableSnapshot: z.boolean().nullish(),
  disable: z.boolean().nullish(),
  ignoreSelectors: z.array(z.string()).nullish(),
  cropToViewport: z.boolean().nullish(),
});
export type Chromatic = z.infer<typeof chromaticParameters>;

export const CHROMATIC_MASKS = ['.chromatic-ignore', '[data-chromatic=ignore]'];
/** Keys of a mode that the browser applies, so they need not be Storybook globals. */
export const BROWSER_KEYS = ['viewport', 'colorScheme', ...Object.keys({ ...deviceKeys.shape, ...mediaKeys.shape })];

function given<Values extends object>(
  values: Values,
): { [Key in keyof Values]?: NonNullable<Values[Key]> } | undefined {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  return entries.length ? (Object.fromEntries(entries) as ReturnType<typeof given<Values>>) : undefined;
}

/** What a mode asks of the browser. A value of one of the project's own `globals` need not mean anything to it. */
export function browserSettings(
  chromatic: Chromatic,
  mode: Globals,
  globals: string[],
  where: string,
): { media?: Media; device?: Device } {
  const schema = mediaKeys.extend(deviceKeys.shape);
  const meant = Object.entries(mode).filter(
    ([key, value]) => !globals.includes(key) || schema.safeParse({ [key]: value }).success,
  );
  const { locale, hasTouch, ...own } = parseInput(schema, Object.fromEntries(meant), 'bad-parameters', where);
  const { media, forcedColors, prefersReducedMotion } = { ...chromatic, ...own };
  return {
    media: given({ media, forcedColors, reducedMotion: prefersReducedMotion }),
    device: given({ locale, hasTouch }),
  };
}

/** The keys that would change Chromatic's capture, and do not change this one. Its diff settings concern no capture. */
export function ignoredKeys(chromatic: Chromatic): Finding[] {
  const isHonoured = ([key, value]: [string, unknown]): boolean =>
    key === 'viewports'
      ? !chromatic.modes
      : key in chromaticParameters.shape || key.startsWith('diff') || (key === 'pauseAnimationAtEnd' && value === true);
  return Object.entries(chromatic)
    .filter((entry) => entry[1] !== null && !isHonoured(entry))
    .map(([key]) => ({
      rule: 'ignored-parameter',
      severity: 'warn',
      text: `parameters.chromatic.${key} is not honoured, so the capture may differ from Chromatic's`,
    }));
}
