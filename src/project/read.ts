import { readFileSync, statSync } from 'node:fs';
import type * as z from 'zod';
import type { Code } from '../model/codes';
import { GateError, messageOf } from '../model/errors';
import { LIMITS } from '../model/limits';
import { parseInput } from '../wording/parse-input';

export const readText = (file: string): string => new TextDecoder().decode(readFileSync(file));

/** Reads a file that a person typed: a config or a spec. */
export function readTypedFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new GateError('bad-file', `${file} is not a file. Check the path.`);
  if (stats.size > LIMITS.fileBytes)
    throw new GateError('too-large', `${file} is over the limit of 1 MiB. Make it smaller.`);
  const text = readText(file);
  if (/[\0\uFFFD]/.test(text))
    throw new GateError('bad-file', `${file} is not UTF-8 text. Save it with the UTF-8 encoding.`);
  return text;
}

export function parseJson(text: string, file: string, code: Code): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const step = /^<{7} /m.test(text)
      ? 'Resolve the merge conflict in it.'
      : 'Mend it: JSON takes straight double quotes, and no comments or trailing commas.';
    throw new GateError(code, `${file} is not valid JSON (${messageOf(cause)}). ${step}`, { cause });
  }
}

/** Reads a JSON file that design-gate wrote; undefined if there is none. */
export function readRecord<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  code: Code,
): z.output<Schema> | undefined {
  if (!statSync(file, { throwIfNoEntry: false })) return undefined;
  return parseInput(schema, parseJson(readText(file), file, code), code, file);
}

/** Like readRecord, for a file that can be made again: a damaged one counts as absent. */
export function readCache<Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema> | undefined {
  try {
    return readRecord(file, schema, 'bad-file');
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}
