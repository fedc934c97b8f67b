import type { LinkRecord } from '../model/stored';
import { oneLine } from './escape';
import { count, listSome } from './words';

export const documentsOnly = (name: string): string =>
  `"${oneLine(name)}" is a page or a section. It documents the component, and is no story's reference. To gate on it, link to the component set or a frame.`;

export const noVariantFits = ({ name, variants }: LinkRecord, fitting: LinkRecord['variants']): string =>
  `${fitting.length ? 'several variants' : 'no variant'} of "${oneLine(name)}" fit${fitting.length ? '' : 's'} its args, mode and state. Choose with parameters.designGate.variant: ${listSome(
    (fitting.length ? fitting : variants).map((variant) => `[${variant.name}]`),
    12,
  )}`;

export const coverageOfSet = ({
  name,
  uncovered,
  unfitted,
}: {
  name: string;
  uncovered: string[];
  unfitted: string[];
}): string[] => [
  ...(uncovered.length
    ? [
        `${oneLine(name)}: no story covers ${listSome(
          uncovered.map((variant) => `[${variant}]`),
          50,
        )}`,
      ]
    : []),
  ...(unfitted.length ? [`${oneLine(name)}: no single variant fits ${listSome(unfitted, 50)}`] : []),
];

/** What was found in a project's Code Connect files. Nothing, where it has none. */
export function describeConnections({
  links,
  storyFiles,
  problems,
}: {
  links: number;
  storyFiles: number;
  problems: { file: string; line: number; text: string }[];
}): string[] {
  if (!links && !problems.length) return [];
  return [
    `${count(links, 'link')}, for ${count(storyFiles, 'story file')}`,
    ...problems.map(({ file, line, text }) => oneLine(`${file}:${line}: ${text}`)),
  ];
}
