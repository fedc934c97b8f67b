import type { DevStorybook } from '../../capture/storybook/own';
import { startOwn } from '../../capture/storybook/own';
import type { Project } from '../../project/project';
import { findRunningStorybook } from '../../project/running-storybook';
let kept: DevStorybook | undefined;

const borrowed = (address: string): DevStorybook => ({ address, close: async () => undefined });

const answers = ({ address }: DevStorybook): Promise<boolean> =>
  fetch(`${address}iframe.html`).then(
    ({ ok }) => ok,
    () => false,
  );

/** The project's running Storybook, or else a new one. With `keep`, that lasts as long as this process. */
export async function devStorybook(project: Project, keep: boolean): Promise<DevStorybook> {
  const running = await findRunningStorybook(project);
  if (running) return borrowed(running);
  if (!keep) return startOwn(project);
  if (!kept || !(await answers(kept))) {
    await kept?.close();
    kept = await startOwn(project);
  }
  return borrowed(kept.address);
}
