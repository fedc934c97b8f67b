import * as z from 'zod';
import type { Size } from '../model/geometry';
import { DEFAULT_VIEWPORT } from '../model/rung';
import { unknownViewport, viewportOutOfRange } from '../wording/errors/storybook';

const length = z.union([z.number(), z.string()]).optional();
const sides = z.object({ width: length, height: length });
const presets = z.record(z.string(), z.object({ styles: sides.nullish().catch(undefined) }).catch({}));
const viewportParameter = z
  .object({ options: presets.optional(), viewports: presets.optional(), defaultViewport: z.string().optional() })
  .catch({});
const viewportGlobal = z
  .object({ value: z.string().nullish(), isRotated: z.boolean().nullish(), ...sides.shape })
  .catch({});

/** What Storybook offers when a project names none. */
const BUILT_IN: z.infer<typeof presets> = {
  mobile1: { styles: { width: 320, height: 568 } },
  mobile2: { styles: { width: 414, height: 896 } },
  tablet: { styles: { width: 834, height: 1112 } },
  desktop: { styles: { width: 1280, height: 1024 } },
};
const CHROMATIC_WIDTH = 1200;
const LENGTH = /\d+(?:\.\d+)?(?:px|r?em|%|pct|v[wh])?/.source;
const NAMED_SIZE = new RegExp(`^(${LENGTH})(?:[-x](${LENGTH}))?$`);
const MAX_SIDE = 16_384;

function toPixels(value: string | number | undefined, full: number): number {
  const [, amount, unit] = /^([\d.]+)(px|r?em|%|pct|v[wh])?$/.exec(String(value).trim()) ?? [];
  if (!amount) return full;
  return Math.round(Number(amount) * (!unit || unit === 'px' ? 1 : unit.endsWith('em') ? 16 : full / 100));
}

function toSize({ width, height }: z.infer<typeof sides>, rotated = false): Size {
  const size = { width: toPixels(width, DEFAULT_VIEWPORT.width), height: toPixels(height, DEFAULT_VIEWPORT.height) };
  if (Math.min(size.width, size.height) < 1 || Math.max(size.width, size.height) > MAX_SIDE)
    throw viewportOutOfRange(size, MAX_SIDE);
  return rotated ? { width: size.height, height: size.width } : size;
}

/** Resolves a viewport as a global or a mode gives it. An unknown name is an error only if `required`, as Storybook ignores it too. */
export function resolveViewport(given: unknown, parameter: unknown, required: boolean): Size {
  const { options, viewports, defaultViewport } = viewportParameter.parse(parameter ?? {});
  const known = { ...BUILT_IN, ...viewports, ...options };
  const { value, isRotated, width, height } = viewportGlobal.parse(
    typeof given === 'object' ? given : { value: given === undefined ? undefined : String(given) },
  );
  if (width || height) return toSize({ width: width ?? CHROMATIC_WIDTH, height });

  const key = value ?? defaultViewport;
  const styles = key && known[key]?.styles;
  if (styles) return toSize(styles, !!isRotated);
  const [, across, down] = NAMED_SIZE.exec(key ?? '') ?? [];
  if (across) return toSize({ width: across, height: down }, !!isRotated);
  if (required && key && !['responsive', 'reset'].includes(key)) throw unknownViewport(key, Object.keys(known));
  return DEFAULT_VIEWPORT;
}
