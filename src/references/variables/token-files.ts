import { basename } from 'node:path';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { fromHex, toHex } from '../../model/colour';
import { firstLine, GateError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { Variables } from '../../model/variables';
import { parseJson } from '../../project/read';
import { isTooDeep } from '../figma/node';

/** A file as it was given. `name` has its folder or its zip in front, which names its collection. */
export interface GivenFile {
  name: string;
  bytes: Uint8Array;
}

/** One mode of one collection. */
export interface ModeFile {
  name: string;
  mode: string;
  variables: Variables;
}

const token = z.object({
  $value: z.unknown().refine((value) => value !== undefined),
  $extensions: z
    .object({
      'com.figma.variableId': z.string().optional(),
      'com.figma.codeSyntax': z.object({ WEB: z.string().optional() }).optional(),
    })
    .optional(),
});
const root = z.object({ $extensions: z.object({ 'com.figma.modeName': z.string() }) });
const colour = z.object({
  colorSpace: z.string().optional(),
  components: z.tuple([z.number(), z.number(), z.number()]),
  alpha: z.number().optional(),
  hex: z.string().optional(),
});
const dimension = z.object({ value: z.number(), unit: z.literal('px') });

type Token = z.infer<typeof token>;
interface Parsed {
  name: string;
  mode: string;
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

function parse({ name, bytes }: GivenFile): Parsed {
  const json = parseJson(new TextDecoder().decode(bytes), name, 'bad-file');
  const tokens = new Map(isTooDeep(json) ? [] : tokensIn(json, []));
  if (![...tokens.values()].some(({ $extensions }) => $extensions?.['com.figma.variableId']))
    throw badFile(name, `has no variable with an id of Figma's, so it is not Figma's own export. ${EXPORT_AGAIN}`);
  const mode =
    root.safeParse(json).data?.$extensions['com.figma.modeName'] ?? basename(name).replace(/(\.tokens.*)?\.json$/i, '');
  return { name, mode, tokens };
}

function plain(value: unknown): string | number | undefined {
  const own = colour.safeParse(value).data;
  if (!own)
    return typeof value === 'number'
      ? value
      : typeof value === 'string'
        ? value.replace(/^#\w+$/, (hex) => hex.toLowerCase())
        : dimension.safeParse(value).data?.value;
  const isSrgb = (own.colorSpace ?? 'srgb') === 'srgb' || !own.hex;
  const [red, green, blue] = own.components;
  return toHex(
    isSrgb ? [red * 255, green * 255, blue * 255] : fromHex(own.hex ?? ''),
    Number((own.alpha ?? 1).toFixed(3)),
  );
}

/** Follows aliases: in its own file, then in the others, a like mode first, then among the variables that are `stored`. */
function valueOf(
  given: Token,
  file: Parsed,
  all: Parsed[],
  stored: Variables,
  chain: string[],
): string | number | undefined {
  const [, target] = (typeof given.$value === 'string' && /^\{(.+)\}$/.exec(given.$value)) || [];
  if (!target) return plain(given.$value);
  if (chain.includes(target))
    throw badFile(file.name, `has aliases that go round: ${[...chain, target].join(' → ')}. Mend them in Figma.`);
  const holder = [file, ...all.filter(({ mode }) => mode === file.mode), ...all].find(({ tokens }) =>
    tokens.has(target),
  );
  const next = holder?.tokens.get(target);
  if (holder && next) return valueOf(next, holder, all, stored, [...chain, target]);
  const values = Object.values(stored).find(({ name }) => name.replaceAll('/', '.') === target)?.values;
  if (!values) throw badFile(file.name, `has the alias {${target}}, and no such variable. Import its collection too.`);
  return values[file.mode] ?? Object.values(values)[0];
}

/** Reads Figma's export of variables. Throws if any of it is damaged. */
export function readModeFiles(files: GivenFile[], stored: Variables): ModeFile[] {
  const all = files.flatMap(unzipped).map(parse);
  return all.map((file) => {
    const entries = [...file.tokens].flatMap(([path, own]) => {
      const { 'com.figma.variableId': id, 'com.figma.codeSyntax': syntax } = own.$extensions ?? {};
      const value = valueOf(own, file, all, stored, [path]);
      const variable = { name: own.name, token: /--[\w-]+/.exec(syntax?.WEB ?? '')?.[0] };
      return id && value !== undefined ? [[id, { ...variable, values: { [file.mode]: value } }] as const] : [];
    });
    return { name: file.name, mode: file.mode, variables: Object.fromEntries(entries) };
  });
}
