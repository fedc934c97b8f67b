import { GateError } from '../model/errors';
import { LIMITS } from '../model/limits';
import type { LinkRecord } from '../model/stored';
import { oneLine } from './escape';
import { count, listSome, suggest } from './words';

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

export const tooManyVariants = (
  set: string,
  variants: number,
  example?: { name: string; values: string[] },
): GateError =>
  new GateError(
    'too-large',
    `"${oneLine(set)}" has ${variants} variants, over the limit of ${LIMITS.variants}. Narrow it with parameters.designGate.variants: ${JSON.stringify({ only: { [example?.name ?? 'Size']: example?.values.slice(0, 1) } })}.`,
  );

export const unknownVariantName = (set: string, typed: string, known: string[]): GateError =>
  new GateError(
    'bad-parameters',
    `parameters.designGate.variants names ${oneLine(typed)}, which "${oneLine(set)}" does not have.${suggest(typed, known)}`,
  );

export const CANNOT_LIST_KIT =
  'With the scope library_content:read, the token would let sync name the components that no story links to.';

export const describeUnlinked = (components: { name: string }[]): string[] =>
  components.length
    ? [
        `No story links to ${count(components.length, 'published component')}: ${listSome(
          components.map(({ name }) => name),
          20,
        )}`,
      ]
    : [];

interface Place {
  file: string;
  line: number;
}
type Remark = Place & { text: string };

export const describeRemark = ({ file, line, text }: Remark): string => oneLine(`${file}:${line}: ${text}`);

export const connectFileDamaged = (remark: Remark): GateError =>
  new GateError('bad-file', `${describeRemark(remark)}. This story's Figma link may depend on that file: mend it.`);

export const whyUnlinked = (why: { connections: Place[] } | { prop: string }): string =>
  `${
    'prop' in why
      ? `its "${oneLine(why.prop)}" picks the design, and is known only when the story runs`
      : `several Code Connect links fit it (${listSome(why.connections.map(({ file, line }) => `${file}:${line}`))})`
  }. Name its design with parameters.designGate.ref`;

/** One line on a project's Code Connect files. Nothing, where it has none. */
export function describeConnections({
  links,
  storyFiles,
  problems,
  unjoined,
}: {
  links: number;
  storyFiles: number;
  problems: Remark[];
  unjoined: Remark[];
}): string | undefined {
  if (!links && !problems.length) return undefined;
  const found = `${count(links, 'link')}, for ${count(storyFiles, 'story file')}`;
  const rest = [
    ...(problems.length ? [`${problems.length} cannot be read`] : []),
    ...(unjoined.length ? [`${count(unjoined.length, 'serves', 'serve')} no story`] : []),
  ];
  return rest.length ? `${found}; ${rest.join(' and ')} (see \`design-gate doctor --links\`)` : found;
}
