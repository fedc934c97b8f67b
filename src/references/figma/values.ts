import { figmaLink } from '../../model/figma-link';
import { move, snap } from '../../model/geometry';
import { layersIn, type Layer } from '../../model/layer';
import type { DesignValues, LinkRecord, SyncRecord } from '../../model/stored';
import { escapeMarkdown } from '../../wording/escape';
import { px } from '../../wording/words';
import type { DesignNode } from './node';
import { valuesIn } from '../../plan/sets/fit';

const MAX_TEXTS = 40;

/** Starts the files that sync may overwrite. */
export const GENERATED_MARK = '<!-- Written by design-gate figma sync. Remove this line to keep your own edits. -->';

/** The few values that the frame's notes give. */
export function valuesOf(root: Layer): DesignValues {
  const [left = 0, top = 0, right = 0, bottom = 0] = root.padding ?? [];
  const radii = new Set(root.paint?.radii);
  const gaps = new Set(root.gap?.filter((gap) => gap !== null));
  return {
    name: root.name,
    fill: root.paint?.fill,
    radius: radii.size === 1 ? [...radii][0] : undefined,
    padding: root.padding && [top, right, bottom, left],
    gap: gaps.size === 1 ? [...gaps][0] : undefined,
    texts: layersIn(root)
      .flatMap(({ runs = [] }) => runs)
      .slice(0, MAX_TEXTS)
      .map(({ text, font }) => ({
        text,
        color: font.colour ?? undefined,
        family: font.family,
        size: font.size,
        weight: font.weight,
        lineHeight: font.lineHeight ?? undefined,
      })),
  };
}

export function frameNotes({ values, width, height, file, node }: SyncRecord): string {
  const facts = {
    Figma: figmaLink({ file, node }),
    Size: `${px(width)} × ${px(height)}`,
    Fill: values.fill,
    'Corner radius': px(values.radius),
    Padding: values.padding?.map(px).join(' '),
    Gap: px(values.gap),
  };
  const texts = values.texts.map(
    ({ text, family, size, weight, lineHeight, color }) =>
      `- Text "${escapeMarkdown(text)}": ${[family && escapeMarkdown(family), px(size), weight && `weight ${weight}`, lineHeight && `line height ${px(lineHeight)}`, color].filter(Boolean).join(', ')}`,
  );
  return [
    GENERATED_MARK,
    '',
    `# ${escapeMarkdown(values.name)}`,
    '',
    ...Object.entries(facts).flatMap(([name, value]) => (value ? [`- ${name}: ${value}`] : [])),
    ...texts,
    '',
  ].join('\n');
}

type Variants = LinkRecord['variants'];

export const liveIdOf = ({ node, redrawnAs }: Variants[number]): string => redrawnAs ?? node;

/** A variant that was drawn anew under the same name keeps its files, and so its history. */
function variantsOf({ children = [], absoluteBoundingBox: set }: DesignNode, before: Variants): Variants {
  const ids = new Set(children.map(({ id }) => id));
  const lost = new Map(before.filter((one) => !ids.has(liveIdOf(one))).map((one) => [one.name, one]));
  const kept = new Map(before.map((one) => [liveIdOf(one), one]));
  return children
    .filter(({ visible }) => visible !== false)
    .map(({ id, name, absoluteBoundingBox: box }) => {
      const stored = (kept.get(id) ?? lost.get(name))?.node ?? id;
      // An undo in Figma brings an id back.
      const node = stored !== id && ids.has(stored) ? id : stored;
      lost.delete(name);
      return {
        node,
        redrawnAs: node === id ? undefined : id,
        name,
        box: box ? snap(move(box, -(set?.x ?? 0), -(set?.y ?? 0))) : undefined,
      };
    });
}

/** What is stored for a node that is not one frame. */
export function linkRecordOf(node: DesignNode, fileVersion: string, before?: LinkRecord): LinkRecord | undefined {
  const { type, name, componentPropertyDefinitions = {} } = node;
  const base = { version: 1, name, fileVersion } as const;
  if (['DOCUMENT', 'CANVAS', 'SECTION'].includes(type)) return { ...base, kind: 'page', defaults: {}, variants: [] };
  if (type !== 'COMPONENT_SET') return undefined;
  const variants = variantsOf(node, before?.variants ?? []);
  const declared = Object.entries(componentPropertyDefinitions).flatMap(([property, definition]): [string, string][] =>
    definition.type === 'VARIANT' ? [[property, String(definition.defaultValue)]] : [],
  );
  // Figma's own default is the first variant.
  return {
    ...base,
    kind: 'set',
    variants,
    defaults: Object.fromEntries(declared.length ? declared : valuesIn(variants[0]?.name ?? '')),
  };
}
