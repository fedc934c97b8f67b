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

/** The writes to a rung's references that can be undone. */
export const undoable = z.enum(['refresh', 'accept', 'diverge', 'export', 'variables', 'withdraw', 'prune']);

/** What `storybook dev` serves beside the verdict: this checkout's writes that are left to undo, the newest first. */
export const undoableWrites = z.array(
  z.object({
    /** In milliseconds, since Storybook's channel turns an ISO time into a Date. */
    at: z.number(),
    reason: z.string().optional(),
    parts: z.array(z.object({ kind: undoable, id: z.string(), isCause: z.boolean().optional() })),
  }),
);

const droppedDesign = z.strictObject({
  name: z.string().max(255),
  png: z
    .string()
    .max(MAX_UPLOAD_BYTES * 1.4)
    .optional(),
  /** The text of its .figma.json. */
  node: z.string().max(MAX_UPLOAD_BYTES).optional(),
});

const sidebarMark = z.strictObject({
  storyId: id,
  value: z.enum(['status-value:error', 'status-value:success', 'status-value:unknown', 'status-value:warning']),
  description: z.string().max(200),
});

/** Any story's code can send these, so they carry ids, and never a path or a command. */
export const panelRequest = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('hello') }),
  z.strictObject({ type: z.literal('run'), story: id.optional() }),
  /** Storybook's "Run tests", in a Storybook that has the Vitest addon too. */
  z.strictObject({ type: z.literal('run-beside-vitest') }),
  z.strictObject({ type: z.literal('cancel') }),
  z.strictObject({
    type: z.literal('sign-off'),
    ids: z.array(id),
    causes: z.array(id),
    intended: z.array(id),
    todo: z.array(id),
    reason: z.string().max(2000),
    seen: id,
  }),
  /** With no ids, it undoes the last such write as a whole, or the one that was made `at` that time. */
  z.strictObject({ type: z.literal('undo'), write: undoable, ids: z.array(id), at: z.number().optional() }),
  /** Removes a divergence, or a baseline that overrides a design. */
  z.strictObject({ type: z.literal('withdraw'), decision, id }),
  /** `id` is the rung on show, which takes a single file whose name says nothing else. With no story, only names count. */
  z.strictObject({
    type: z.literal('export'),
    story: id.optional(),
    id: id.optional(),
    files: z.array(droppedDesign).min(1),
  }),
  z.strictObject({
    type: z.literal('variables'),
    story: id.optional(),
    files: z
      .array(z.strictObject({ name: z.string().max(255), base64: z.string().max(MAX_UPLOAD_BYTES * 1.4) }))
      .min(1),
  }),
  z.strictObject({ type: z.literal('mark-sidebar'), marks: z.array(sidebarMark) }),
]);

export type PanelRequest = z.infer<typeof panelRequest>;
export type Undoable = z.infer<typeof undoable>;
export type UndoableWrites = z.infer<typeof undoableWrites>;
export type DroppedDesign = z.infer<typeof droppedDesign>;
export type SidebarMark = z.infer<typeof sidebarMark>;

/** What became of dropped files: the rungs that have a new design, and why any file was left. */
export interface DropOutcome {
  ids: string[];
  titles?: string[];
  /** A line for each collection of variables. */
  variables?: string[];
  problems: string[];
}

export interface PanelReply {
  requestId: string;
  error?: string;
  dropped?: DropOutcome;
}

export const toStatus = (mark: SidebarMark): SidebarMark & { typeId: string; title: string } => ({
  ...mark,
  typeId: ADDON_ID,
  title: 'Design Gate',
});
/** Null when nothing is running. */
export type Activity = { story?: string; step?: string; done: number; total: number } | null;

/** Figma exports variables as a zip for each collection, with a .tokens.json for each mode. `json` is a JSON file's text. */
export const isVariablesFile = (name: string, json: string): boolean =>
  /\.(zip|tokens\.json)$/i.test(name) || json.includes('"com.figma.variableId"');
