import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { system } from '../model/config';
import type { Rung } from '../model/rung';
import { posixPath, type Project } from '../project/project';
import { readLinkRecord, syncedFiles } from '../project/synced';
import { acceptedFolder } from './accepted';
import { locateExport } from './exports';
import { linkOf } from './figma/links';
import { nodeFilesOf } from './figma/node-file';
import { historyFolder, variablesFolder } from './history';
import { knownFolder } from './known';
import { baselineFiles, divergenceFiles, frameNotesFile } from './paths';

const MANAGED = [
  '**/*.{png,figma.json}',
  '{accepted,baselines,divergences,figma,history,known}/**/*.json',
  'frames/*.md',
];

/** A set's variants are all kept: sync would only fetch them again. */
function syncedFor(project: Project, rung: Rung): string[] {
  const node = linkOf(rung);
  if (!node) return [];
  const variants = readLinkRecord(project, node)?.variants.map((variant) => ({ ...node, node: variant.node })) ?? [];
  return [node, ...variants].flatMap((one) => Object.values<string>({ ...syncedFiles(project, one) }));
}

function filesOf(project: Project, rung: Rung): (string | undefined)[] {
  const sets = [
    ...system.options.map((owner) => baselineFiles(project, rung, owner)),
    divergenceFiles(project, rung.id),
  ];
  const image = locateExport(project, rung)?.image;
  return [
    ...sets.flatMap((set) => [set.image, set.record, set.styles]),
    ...syncedFor(project, rung),
    ...(image ? [image, ...nodeFilesOf(image), historyFolder(project, image)] : []),
    frameNotesFile(project, rung.id),
    knownFolder(project, rung.id),
    acceptedFolder(project, rung.id),
  ];
}

/** The references that no rung uses and the files that are `spent`, as paths from the project root. */
export function unusedReferences(project: Project, rungs: Rung[], spent: string[] = []): string[] {
  // On macOS and Windows a ref finds its file whatever its letter case.
  const key = (file: string): string => posixPath(project.root, file).normalize('NFC').toLowerCase();
  const used = new Set(rungs.flatMap((rung) => filesOf(project, rung)).flatMap((file) => (file ? [key(file)] : [])));
  used.add(key(variablesFolder(project)));
  const merged = new Set(spent.map((path) => key(join(project.root, path))));
  return globSync(MANAGED, {
    cwd: project.references,
    ignore: ['criteria/**', 'known/causes/**', 'figma/*/file.json'],
    followSymbolicLinks: false,
  })
    .map((path) => join(project.references, path))
    .filter((file) => merged.has(key(file)) || (!used.has(key(file)) && !used.has(key(dirname(file)))))
    .map((file) => posixPath(project.root, file))
    .sort();
}
