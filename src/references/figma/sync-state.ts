import * as z from 'zod';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import { syncStateFile } from '../paths';

const published = z.object({ node: z.string(), name: z.string(), variants: z.array(z.string()).optional() });

/** What sync knows of one version of a Figma file, so that it asks for nothing twice. */
const syncState = z.object({
  version: z.literal(1),
  fileVersion: z.string(),
  /** The nodes that are not in it. The first release's `refused` also held sets and failed renders, and is not read. */
  gone: z.array(z.string()).default([]),
  /** The nodes that look in it as they do in the version that their own records name, each with that version. */
  unchanged: z.record(z.string(), z.string()).default({}),
  /** The file's published components and sets. Null if the token may not list them. */
  published: z.array(published).nullish(),
});

export type Published = z.infer<typeof published>;
export type SyncState = z.infer<typeof syncState>;

export const readSyncState = (project: Project, file: string): SyncState | undefined =>
  readCache(syncStateFile(project, file), syncState);
