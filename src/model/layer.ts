import * as z from 'zod';
import { box, point, size } from './rung';
import { font, paint } from './shape';
import type { Variables } from './variables';

/** The ids of the variables that values are bound to, by CSS property. */
const bound = z.record(z.string(), z.string());

/** A layer of a design, reduced to what is compared. Boxes are from the top left corner of the root. */
export const layer = z.object({
  name: z.string(),
  /** A `frame` only lays others out. An `other` cannot be measured, and is left to the pixels. */
  kind: z.enum(['frame', 'box', 'text', 'icon', 'image', 'other']),
  box,
  /** Its box in the export, where a list of another length has moved it. */
  exported: box.optional(),
  /** What it has that no rule reads, so that the pixels must judge it. */
  unread: z.string().optional(),
  /** With that of the layers above it. */
  opacity: z.number().optional(),
  paint: paint.optional(),
  /** How far its strokes reach beyond its box. */
  outset: z.number().optional(),
  /** Left, top, right and bottom. */
  padding: z.array(z.number()).length(4).optional(),
  /** Between columns and between rows. Null where the room is whatever is left. */
  gap: z.array(z.number().nullable()).length(2).optional(),
  /** Whether its width and its height follow from its content. */
  hugs: z.array(z.boolean()).length(2).optional(),
  /** Whether its width and its height are set, and follow from nothing. */
  fixed: z.array(z.boolean()).length(2).optional(),
  /** A boolean property of the component shows or hides it. */
  optional: z.boolean().optional(),
  /** Such a property hides one of its children. */
  hidesOptional: z.boolean().optional(),
  /** Of a text whose box runs from the top of its capitals to its last baseline. */
  trimmed: z.boolean().optional(),
  runs: z.array(z.object({ text: z.string(), font, bound: bound.optional() })).optional(),
  bound: bound.optional(),
  /** Its colours in this mode are not known, as a variable of them is not. */
  hasUnknownColour: z.boolean().optional(),
  /** Of a text in a box of a fixed height: 0 at the top, 1 at the bottom. */
  verticalAlign: z.number().optional(),
  /** The room between its paragraphs, if it has several. */
  paragraphSpacing: z.number().optional(),
  /** Its lines have bullets or numbers. */
  list: z.boolean().optional(),
  /** Which of the two its first line has. */
  listStyle: z.enum(['disc', 'decimal']).optional(),
  /** Of an icon: the colours that it is drawn in, and the box around its paths. */
  colours: z.array(z.string()).optional(),
  drawn: box.optional(),
  get children() {
    return z.array(layer).optional();
  },
});

export type Layer = z.infer<typeof layer>;

/** A design's layers, with where its export's top left corner lies among them. */
export const layerTree = z.object({
  root: layer,
  origin: point,
  /** The size of all that it draws. */
  size: size.optional(),
  /** The BOOLEAN and TEXT properties that drive its layers, with the values that it shows. */
  properties: z.record(z.string(), z.union([z.string(), z.boolean()])).optional(),
});
export interface LayerTree extends z.infer<typeof layerTree> {
  /** The names of the layers that the rung leaves out. */
  ignore?: string[];
  /** The imported variables that its layers are bound to. */
  variables?: Variables;
}

export const layersIn = (root: Layer): Layer[] => [root, ...(root.children ?? []).flatMap(layersIn)];

/** A name as it is typed or copied from Figma's list of layers. */
export const isNamed = ({ name }: Layer, typed: string): boolean =>
  name.trim().normalize() === typed.trim().normalize();
