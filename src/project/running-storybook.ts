import { join } from 'node:path';
import * as z from 'zod';
import { RESULTS_PATH } from '../model/panel';
import { storeJson } from './bounds';
import { digest } from './names';
import type { Project } from './project';
import { readCache } from './read';

/** Set for a Storybook that ends with the run that started it, and so must not be shared. */
export const PRIVATE_VARIABLE = 'DESIGN_GATE_PRIVATE';

/** Where, under the results' path, `storybook dev` says which project it serves. */
export const IDENTITY_PATH = 'project';

export const identityOfProject = ({ root }: Project): string => digest(root);

const addressFile = ({ output }: Project): string => join(output, 'storybook.json');

const announced = z.object({ address: z.string().regex(/^https?:\/\/(localhost|127\.0\.0\.1):\d+\/?$/) });

/** Lets `vitest run` find this `storybook dev`. */
export function announceStorybook(project: Project, address: string): void {
  if (project.config.vitest && !process.env[PRIVATE_VARIABLE]) storeJson(project, addressFile(project), { address });
}

/** The address of the project's `storybook dev`, if it still runs. Another project's may have taken its port. */
export async function findRunningStorybook(project: Project): Promise<string | undefined> {
  const { address } = readCache(addressFile(project), announced) ?? {};
  const identity: unknown =
    address &&
    (await fetch(new URL(`${RESULTS_PATH}/${IDENTITY_PATH}`, address), { signal: AbortSignal.timeout(10_000) })
      .then((response) => response.json())
      .catch(() => undefined));
  return identity === identityOfProject(project) ? address : undefined;
}
