import * as z from 'zod';
import type { Layer } from '../../model/layer';
import type { DesignNode, DesignPaint } from './node';

const alias = z.object({ id: z.string() });

/** For a value that several variables make up, or that a frame pins to one mode. No variable has this id. */
export const UNKNOWN = '?';

const idsIn = (value: unknown): string[] =>
  alias.safeParse(value).success
    ? [alias.parse(value).id]
    : value && typeof value === 'object'
      ? Object.values(value).flatMap(idsIn)
      : [];

const oneOf = (ids: (string | undefined)[]): string | undefined => (new Set(ids).size > 1 ? UNKNOWN : ids[0]);

/** The variable of some visible paints. */
export function variableOf(paints: DesignPaint[]): string | undefined {
  const ids = paints.map(({ boundVariables }) => idsIn(boundVariables)[0]);
  return paints.some(({ type }) => type !== 'SOLID') && ids.some(Boolean) ? UNKNOWN : oneOf(ids);
}

const PROPERTIES = {
  'padding-left': ['paddingLeft'],
  'padding-top': ['paddingTop'],
  'padding-right': ['paddingRight'],
  'padding-bottom': ['paddingBottom'],
  gap: ['itemSpacing'],
  'border-radius': ['rectangleCornerRadii', 'topLeftRadius', 'topRightRadius', 'bottomLeftRadius', 'bottomRightRadius'],
  'font-size': ['fontSize'],
  'font-weight': ['fontWeight'],
  'line-height': ['lineHeight'],
  'letter-spacing': ['letterSpacing'],
};

/** `colours` are the visible paints of each colour that the layer has. */
export function bindingsOf(node: DesignNode | undefined, colours: Record<string, DesignPaint[]>): Layer['bound'] {
  const shadows = node?.effects?.filter(({ type, visible }) => type.endsWith('_SHADOW') && visible !== false) ?? [];
  const entries = [
    ...Object.entries(colours).map(([property, paints]) => [property, variableOf(paints)]),
    ...Object.entries(PROPERTIES).map(([property, keys]) => [
      property,
      oneOf(keys.flatMap((key) => idsIn(node?.boundVariables?.[key]))),
    ]),
    ['box-shadow', oneOf(shadows.map(({ boundVariables }) => idsIn(boundVariables?.color)[0]))],
  ].filter((entry): entry is [string, string] => !!entry[1]);
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** What lies in a frame with a mode of its own does not follow the mode of the whole. */
export const pinned = (layer: Layer): Layer => {
  const unknown = (bound: Layer['bound']): Layer['bound'] =>
    bound &&
    Object.fromEntries(
      Object.entries(bound).map(([property, id]) => [property, /color|shadow/.test(property) ? UNKNOWN : id]),
    );
  return {
    ...layer,
    bound: unknown(layer.bound),
    runs: layer.runs?.map((run) => ({ ...run, bound: unknown(run.bound) })),
    children: layer.children?.map(pinned),
  };
};
