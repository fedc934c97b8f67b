import * as z from 'zod';
import { decision } from './stored';

export const ADDON_ID = 'design-gate';

export const EVENTS = {
  request: `${ADDON_ID}/request`,
  reply: `${ADDON_ID}/reply`,
  activity: `${ADDON_ID}/activity`,
  verdictChanged: `${ADDON_ID}/verdict-changed`,
} as const;

/** The verdict and its images are under this path, in `storybook dev` and in a published build alike. */
export const RESULTS_PATH = 'design-gate';

export const MAX_UPLOAD_BYTES = 25 * 2 ** 20;

const id = z.string().min(1).max(2000);

/** Any story's code can send these, so they carry ids, and never a path or a command. */
export const panelRequest = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('hello') }),
  z.strictObject({ type: z.literal('run'), story: id.optional() }),
  /** Storybook's "Run tests", in a Storybook that has the Vitest addon too. */
  z.strictObject({ type: z.literal('run-beside-vitest') }),
  z.strictObject({ type: z.literal('cancel') }),
  z.strictObject({ type: z.literal('sign'), decision, id, reason: z.string().max(2000), seen: id }),
  z.strictObject({
    type: z.literal('accept'),
    ids: z.array(id),
    causes: z.array(id),
    reason: z.string().max(2000),
    seen: id,
  }),
  /** With no id, it undoes the last accept as a whole. */
  z.strictObject({ type: z.literal('undo'), decision, id: id.optional() }),
  z.strictObject({
    type: z.literal('export'),
    story: id,
    id: id.optional(),
    name: z.string().max(255),
    png: z
      .string()
      .max(MAX_UPLOAD_BYTES * 1.4)
      .optional(),
    /** The text of its .figma.json. */
    node: z.string().max(MAX_UPLOAD_BYTES).optional(),
  }),
]);

export type PanelRequest = z.infer<typeof panelRequest>;
export interface PanelReply {
  requestId: string;
  error?: string;
}
/** Null when nothing is running. */
export type Activity = { story?: string; done: number; total: number } | null;
