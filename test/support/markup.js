import { makeProject } from './project.js';
import { serveFixtures } from './server.js';

/**
 * Judges pages against exports in one run, and returns the rungs by name. Each case is `{ markup, png, suffix, node }`,
 * and becomes a mode of one story.
 */
export async function judgePages(cases, { config = {}, options = {}, extras = {}, args } = {}) {
  const entries = Object.entries(cases).map(([name, given], at) => ({ name, mode: `m${at}`, ...given }));
  const modes = Object.fromEntries(entries.map(({ mode, markup }) => [mode, { markup }]));
  const site = Object.assign(await serveFixtures(), {
    extras,
    knobs: { args, parameters: { designGate: { modes, ...options } } },
  });
  const project = makeProject(config);
  for (const { mode, png, suffix = '@2x', node } of entries) {
    project.write(`design-ref/markup--page--${mode}${suffix}.png`, await png);
    if (node) project.write(`design-ref/markup--page--${mode}${suffix}.figma.json`, node);
  }
  const run = async () => {
    await project.cli('run', '--url', site.url, 'markup--page');
    return Object.fromEntries(entries.map(({ name, mode }) => [name, project.rung(`markup--page--${mode}`)]));
  };
  return { project, run, url: site.url, close: site.close, rungs: await run() };
}

/** Each rung's code, or `pass`, with its notes. */
export const said = (rungs) =>
  Object.fromEntries(
    Object.entries(rungs).map(([name, { code, notes }]) => [
      name,
      [code || 'pass', ...notes.map(({ text }) => text)].join(' | '),
    ]),
  );
