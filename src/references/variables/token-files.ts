import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { fromHex, toHex } from '../../model/colour';
import { firstLine, GateError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { Alias, Variables } from '../../model/variables';
import { parseJson } from '../../project/read';
import { isTooDeep } from '../figma/node';
import { libraryKeyOf, type Collections } from './resolve';

/** A file as it was given. `name` has its folder or its zip in front, which names its collection. */
export interface GivenFile {
  name: string;
  bytes: Uint8Array;
  isFromZip?: boolean;
}

/** One mode of one collection. */
export interface ModeFile {
  /** The path of its folder or its zip. */
  folder: string;
  isFromZip?: boolean;
  /** The id of the collection that its own extends. */
  extends?: string;
  mode: string;
  variables: Variables;
  /** The names of the variables whose value cannot be read. */
  unread: string[];
}

const token = z.object({
  $type: z.unknown().optional(),
  $value: z.unknown().refine((value) => value !== undefined),
  $extensions: z
    .object({
      'com.figma.variableId': z.string().optional(),
      'com.figma.aliasData': z
        .object({
          targetVariableId: z.string().default(''),
          targetVariableName: z.string().default(''),
          targetVariableSetName: z.string().default(''),
        })
        .optional(),
      'com.figma.codeSyntax': z.object({ WEB: z.string().optional() }).optional(),
    })
    .optional(),
});
const root = z.object({
  $extensions: z.object({
    'com.figma.modeName': z.string().optional(),
    'com.figma.parentVariableSetId': z.string().optional(),
  }),
});
const colour = z.object({
  colorSpace: z.string().optional(),
  components: z.tuple([z.number(), z.number(), z.number()]),
  alpha: z.number().optional(),
  hex: z.string().optional(),
});
const dimension = z.object({ value: z.number(), unit: z.literal('px') });

type Token = z.infer<typeof token>;
interface Parsed extends Pick<ModeFile, 'mode' | 'isFromZip' | 'extends'> {
  name: string;
  /** By the parts of the name, joined by dots. */
  tokens: Map<string, Token & { name: string }>;
}

const badFile = (name: string, why: string): GateError =>
  new GateError('bad-file', `${name} ${why} Nothing was imported.`);
const EXPORT_AGAIN = 'In Figma, open the variables, right-click the collection and choose "Export modes".';

function unzipped({ name, bytes }: GivenFile): GivenFile[] {
  if (!/\.zip$/i.test(name)) return [{ name, bytes }];
  let total = 0;
  const filter = (entry: { name: string; originalSize: number }): boolean =>
    /\.json$/i.test(entry.name) &&
    !/(^|\/)(__MACOSX\/|\._)/.test(entry.name) &&
    (total += entry.originalSize) <= LIMITS.nodeBytes;
  let files: GivenFile[];
  try {
    files = Object.entries(unzipSync(bytes, { filter })).map(([inner, content]) => ({
      name: `${name.slice(0, -'.zip'.length)}/${inner}`,
      bytes: content,
      isFromZip: true,
    }));
  } catch (error) {
    throw badFile(name, `is a damaged zip (${firstLine(error)}). ${EXPORT_AGAIN}`);
  }
  if (total > LIMITS.nodeBytes) throw badFile(name, 'holds over 20 MiB of JSON, which no collection does.');
  if (!files.length) throw badFile(name, 'holds no .tokens.json. If it holds images, unpack it first.');
  return files;
}

function tokensIn(value: unknown, path: string[]): [string, Token & { name: string }][] {
  const own = token.safeParse(value).data;
  if (own) return [[path.join('.'), { ...own, name: path.filter((part) => part !== '$root').join('/') }]];
  const groups = value && typeof value === 'object' ? Object.entries(value) : [];
  return groups.flatMap(([key, inner]) =>
    key.startsWith('$') && key !== '$root' ? [] : tokensIn(inner, [...path, key]),
  );
}

function parse({ name, bytes, isFromZip }: GivenFile): Parsed {
  const json = parseJson(new TextDecoder().decode(bytes), name, 'bad-file');
  const tokens = new Map(isTooDeep(json) ? [] : tokensIn(json, []));
  if (![...tokens.values()].some(({ $extensions }) => $extensions?.['com.figma.variableId']))
    throw badFile(name, `has no variable with an id of Figma's, so it is not Figma's own export. ${EXPORT_AGAIN}`);
  const own = root.safeParse(json).data?.$extensions;
  const mode = own?.['com.figma.modeName'] ?? posix.basename(name).replace(/(\.tokens.*)?\.json$/i, '');
  return { name, mode, tokens, isFromZip, extends: own?.['com.figma.parentVariableSetId'] };
}

function plain(value: unknown): string | number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'string') return value.replace(/^#\w+$/, (hex) => hex.toLowerCase());
  const own = colour.safeParse(value).data;
  if (!own) return dimension.safeParse(value).data?.value;
  const [red, green, blue] = own.components;
  const alpha = Number((own.alpha ?? 1).toFixed(3));
  if ((own.colorSpace ?? 'srgb') === 'srgb') return toHex([red * 255, green * 255, blue * 255], alpha);
  return own.hex && toHex(fromHex(own.hex), alpha);
}

interface Read {
  value?: string | number;
  alias?: Alias;
}

/** An alias's value is looked for in its own file, then in the others, a like mode first, then in what is `stored`. */
function read(given: Token, file: Parsed, all: Parsed[], stored: Collections, chain: string[]): Read {
  const [, target] = (typeof given.$value === 'string' && /^\{([^{}]+)\}$/.exec(given.$value)) || [];
  if (!target) {
    const data = given.$extensions?.['com.figma.aliasData'];
    const alias = data && {
      name: data.targetVariableName,
      collection: data.targetVariableSetName,
      key: libraryKeyOf(data.targetVariableId),
    };
    return { value: plain(given.$value), alias };
  }
  const isText = given.$type === 'string';
  if (chain.includes(target) && isText) return { value: `{${target}}` };
  if (chain.includes(target))
    throw badFile(file.name, `has aliases that go round: ${[...chain, target].join(' → ')}. Mend them in Figma.`);
  const holder = [file, ...all.filter(({ mode }) => mode === file.mode), ...all].find(({ tokens }) =>
    tokens.has(target),
  );
  const next = holder?.tokens.get(target);
  if (holder && next)
    return { value: read(next, holder, all, stored, [...chain, target]).value, alias: { name: next.name } };
  const known = stored.all
    .flatMap(({ variables }) => Object.values(variables))
    .find(({ name }) => name.replaceAll('/', '.') === target);
  if (known) return { value: known.values[file.mode] ?? Object.values(known.values)[0], alias: { name: known.name } };
  if (isText) return { value: `{${target}}` };
  throw badFile(file.name, `has the alias {${target}}, and no such variable. Import its collection too.`);
}

/** Reads Figma's export of variables. Throws if any of it is damaged. */
export function readModeFiles(files: GivenFile[], stored: Collections): ModeFile[] {
  const all = files.flatMap(unzipped).map(parse);
  return all.map((file) => {
    const { mode, isFromZip } = file;
    const variables: Variables = {};
    const unread: string[] = [];
    for (const [path, own] of file.tokens) {
      const { 'com.figma.variableId': id, 'com.figma.codeSyntax': syntax } = own.$extensions ?? {};
      const { value, alias } = read(own, file, all, stored, [path]);
      if (!id || value === undefined) unread.push(own.name);
      if (id)
        variables[id] = {
          name: own.name,
          token: /--[\w-]+/.exec(syntax?.WEB ?? '')?.[0],
          values: value === undefined ? {} : { [mode]: value },
          aliases: alias && { [mode]: alias },
        };
    }
    return { folder: posix.dirname(file.name), isFromZip, extends: file.extends, mode, variables, unread };
  });
}
