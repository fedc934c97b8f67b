import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import * as z from 'zod';
import { appPath, viewportSide } from '../../model/config';
import { GateError } from '../../model/errors';
import { selector } from '../../model/parameters';
import { printable } from '../../wording/escape';
import { parseInput } from '../../wording/parse-input';

const viewport = z
  .string()
  .regex(/^\d+\s*[x×]\s*\d+$/i, 'expected a size such as 1280x800')
  .transform((text) => {
    const [width, height] = text.split(/[x×]/i).map(Number);
    return { width, height };
  })
  .pipe(z.object({ width: viewportSide, height: viewportSide }));

const attributes = z
  .strictObject({
    path: appPath.optional(),
    story: z.string().min(1).optional(),
    viewport: viewport.prefault('1280x800'),
    selector: selector.optional(),
    occluded_check: z.stringbool().default(false),
    checks: z.array(z.string().min(1), 'expected a list such as ["the total is readable"]').default([]),
  })
  .refine(({ path, story }) => !path !== !story, 'give either path= or story=')
  .refine((given) => !given.occluded_check || given.selector, 'occluded_check needs selector=');

export interface Criterion extends Omit<z.infer<typeof attributes>, 'occluded_check'> {
  requirementId: string;
  acId: string;
  line: number;
  occludedCheck: boolean;
}

/** Editors curl quotes as they are typed, and not always the right way round. An apostrophe inside a word closes nothing. */
const QUOTED = String.raw`["“”](?:\\.|[^"“”\\])*["“”]|['‘’](?:\\.|[^'‘’\\]|['‘’](?=\p{L}))*['‘’]`;
const ATTRIBUTE = new RegExp(
  String.raw`(?<=^|\s)(\w+)\s*=\s*(\[(?:\s|,|${QUOTED})*\]|${QUOTED}|[^\s"'“”‘’[]\S*)`,
  'gu',
);

const unquote = (text: string): string =>
  /^["'“”‘’]/.test(text) ? text.slice(1, -1).replace(/\\(["'\\])/g, '$1') : text;

function readAttributes(text: string, where: string): Record<string, unknown> {
  const leftOver = /(?:^|\s)(\w+)\s*=/.exec(text.replace(ATTRIBUTE, ''));
  if (leftOver)
    throw new GateError(
      'bad-criterion',
      `${where} is not valid: the value of ${leftOver[1]} is missing, or has a quote or bracket that is not closed. Mend it.`,
    );
  const found: Record<string, unknown> = {};
  for (const [, key = '', value = ''] of text.matchAll(ATTRIBUTE)) {
    if (Object.hasOwn(found, key))
      throw new GateError('bad-criterion', `${where} is not valid: it gives ${key} twice. Remove one.`);
    found[key] = value.startsWith('[') ? (value.match(new RegExp(QUOTED, 'gu')) ?? []).map(unquote) : unquote(value);
  }
  return found;
}

/** A heading, or the first paragraph of a list item on one line, as it was typed. */
type Block = { line: number; text: string; depth?: number };

function blocksOf(typed: string): Block[] {
  const markdown = printable(typed.replace(/\r\n?/g, '\n'))
    .replaceAll('\u00a0', ' ')
    // People leave these spaces out, or indent a list that has no parent, and mean the same.
    .replace(/^(#{1,6})(?=R\d)/gm, '$1 ')
    .replace(/^[ \t]*([-*+]|\d+[.)])[ \t]*(?=\[[ xX]?\])/gm, '$1 ');
  const blockOf = ({ position }: Nodes): Block => ({
    line: position?.start.line ?? 0,
    text: markdown.slice(position?.start.offset, position?.end.offset).replace(/\n[\s>]*/g, ' '),
  });
  const visit = (node: Nodes): Block[] => {
    if (node.type === 'heading') return [{ ...blockOf(node), depth: node.depth }];
    if (!('children' in node)) return [];
    const [first] = node.children;
    return [
      ...(node.type === 'listItem' && first?.type === 'paragraph' ? [blockOf(first)] : []),
      ...node.children.flatMap(visit),
    ];
  };
  return visit(fromMarkdown(markdown));
}

/** Reads the `[visual]` checkboxes of a spec. The error lists every malformed line. */
export function parseCriteria(markdown: string, file: string): Criterion[] {
  const criteria: Criterion[] = [];
  const problems: string[] = [];
  const boxesSeen = new Map<string, number>();
  let requirement: { id: string; depth: number } | undefined;

  for (const { line, text, depth } of blocksOf(markdown)) {
    if (depth) {
      const id = /\bR(\d+)\b/.exec(text)?.[1];
      if (id) requirement = { id: `R${id.padStart(3, '0')}`, depth };
      else if (requirement && depth <= requirement.depth) requirement = undefined;
      continue;
    }
    const item = /^\\?\[[\sxX]?\\?\]\s*(.*)/.exec(text)?.[1];
    if (item !== undefined && requirement) boxesSeen.set(requirement.id, (boxesSeen.get(requirement.id) ?? 0) + 1);
    const body = (item === undefined ? /^\\?\[visual\\?\]\s*(.*)/i : /\[visual\\?\]\s*(.*)/i).exec(item ?? text)?.[1];
    if (body === undefined) continue;
    const where = `${file}, line ${line},`;
    try {
      if (item === undefined)
        throw new GateError('bad-criterion', `${where} has no checkbox. Start it with "- [ ] [visual]".`);
      if (!requirement)
        throw new GateError(
          'bad-criterion',
          `${where} is under no requirement. Put a heading such as "### R001: Cart" above it.`,
        );
      const { occluded_check: occludedCheck, ...given } = parseInput(
        attributes,
        readAttributes(body, where),
        'bad-criterion',
        where,
      );
      criteria.push({
        requirementId: requirement.id,
        acId: `${requirement.id}.AC${boxesSeen.get(requirement.id)}`,
        line,
        ...given,
        occludedCheck,
      });
    } catch (error) {
      if (!(error instanceof GateError)) throw error;
      problems.push(error.message);
    }
  }
  if (problems.length) throw new GateError('bad-criterion', problems.join('\n'));
  return criteria;
}

/** It is also the name of the criterion's baseline. */
export const rungIdOf = ({ requirementId, acId }: Criterion): string => `${requirementId}-${acId}`;
