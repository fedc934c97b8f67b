import type { ChangelogEntry } from '../../model/design-change';
import { GateError } from '../../model/errors';
import type { DropOutcome, DroppedDesign } from '../../model/panel';
import type { OwnResult } from '../../model/run-state';
import type { Rung } from '../../model/rung';
import type { Plan } from '../../plan/plan-all';
import { withLock } from '../../project/lock';
import { posixPath, type Project } from '../../project/project';
import type { Assignment } from '../../references/figma/assign';
import { assignExports, nameables } from '../../references/figma/assign';
import { matchOnStory } from '../../references/figma/match-names';
import { nodeFilesOf } from '../../references/figma/node-file';
import { describeSetAside, layerEdits, placeExport } from '../../references/place-export';
import { importVariables, type VariablesImport } from '../../references/variables/store';
import type { GivenFile } from '../../references/variables/token-files';
import { previousRun } from '../../verdict/verdict-file';
import { changelogOf } from '../../wording/changelog';
import { write, type PlannedPart } from './history';

type Planned = Pick<Plan, 'rungs' | 'stories'>;

/** Matches files as `import` does, and then by what they say of the story that they were dropped on. */
function assignDrop({ rungs, stories }: Planned, shown: Rung | undefined, names: string[]): Assignment[] {
  if (!shown) return assignExports({ rungs, stories }, names);
  const own = { stories, rungs: rungs.filter(({ story }) => story === shown.story) };
  const isAlone = names.length === 1;
  const plan = isAlone ? own : { rungs, stories };
  const assigned = assignExports(plan, names);
  const matches = names.map((file) => {
    const found = assigned.filter((item) => item.file === file);
    if (found.some(({ state }) => state === 'matched' || state === 'skipped')) return { file, found };
    const id = matchOnStory(file, nameables(own), isAlone);
    const rung = own.rungs.find((one) => one.id === id) ?? (isAlone ? shown : undefined);
    return { file, found: rung ? [{ file, state: 'matched', rung } as const] : found };
  });
  const all = matches.flatMap(({ found }): Assignment[] => found);
  return all.map((item) => {
    const rival = all.find(
      (other) => item.state === 'matched' && other.state === 'matched' && other !== item && other.rung === item.rung,
    );
    return rival
      ? { file: item.file, state: 'ambiguous', why: `${rival.file} fits the same story. Drop one of them alone.` }
      : item;
  });
}

/** Makes dropped files the designs of their rungs, in a way that can be undone. */
export function placeDrop(
  project: Project,
  plan: Planned,
  shown: Rung | undefined,
  files: DroppedDesign[],
): Promise<DropOutcome> {
  const parts: PlannedPart[] = [];
  const place = async (rung: Rung, { name, png, node }: DroppedDesign): Promise<void> => {
    const edits =
      png === undefined
        ? layerEdits(project, rung, name, node ?? '')
        : (await placeExport(project, rung, name, Buffer.from(png, 'base64'), node)).edits;
    parts.push({ ...rung, kind: 'export', edits });
  };
  return withLock(project, async () => {
    const dropped: DropOutcome = { ids: [], problems: [] };
    const named = new Map(files.map((file) => [file.name.replace(/\.figma\.json$/i, '.png'), file]));
    for (const item of assignDrop(plan, shown, [...named.keys()])) {
      const file = named.get(item.file);
      try {
        if (item.state !== 'matched') dropped.problems.push(`${file?.name} was not used: ${item.why}`);
        else if (file) await place(item.rung, file).then(() => dropped.ids.push(item.rung.id));
      } catch (error) {
        if (!(error instanceof GateError)) throw error;
        dropped.problems.push(error.message);
      }
    }
    write(project, parts);
    for (const { id, edits } of parts) {
      const notice = describeSetAside(project, edits);
      if (notice) dropped.problems.push(`${id}: ${notice}`);
    }
    return dropped;
  });
}

/** The stories of the last run whose designs have these files of layers. */
function storiesWith(project: Project, results: OwnResult[], layerFiles: string[]): string[] {
  const files = new Set(layerFiles.map((file) => posixPath(project.root, file)));
  const hasOne = (image: string): boolean =>
    [...nodeFilesOf(image), image.replace(/png$/, 'layers.json')].some((file) => files.has(file));
  return results.flatMap(({ base, reference }) =>
    reference && hasOne(reference.overrides ?? reference.path) ? [base] : [],
  );
}

/** Stores Figma's export of variables, in a way that can be undone. */
export const placeVariables = (
  project: Project,
  files: GivenFile[],
  dryRun = false,
): Promise<Pick<VariablesImport, 'lines' | 'problems'> & { changes: ChangelogEntry[] }> =>
  withLock(project, () => {
    const { edits, lines, problems, changed } = importVariables(project, files);
    if (!dryRun) write(project, [{ kind: 'variables', id: '', base: '', story: null, edits }]);
    const results = (changed.length && previousRun(project)?.results) || [];
    const designs = changed.map(({ collection, changes, designs: layerFiles }) => ({
      component: collection,
      changes,
      stories: storiesWith(project, results, layerFiles),
    }));
    return { lines, problems, changes: changelogOf(designs) };
  });
