import type * as z from 'zod';
import type { Code } from '../model/codes';
import { GateError } from '../model/errors';
import { suggest } from './words';

/** Validates input from outside. The error lists every problem with its path. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  code: Code,
  where: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: describeUnknownKeys });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 10).flatMap((issue) => describeIssue(issue, []));
  throw new GateError(
    code,
    `${where} is not valid. Mend this and run again:\n${problems.map((line) => `  ${line}`).join('\n')}`,
  );
}

function describeUnknownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined;
  const definition = issue.inst?._zod.def;
  const known = definition && 'shape' in definition ? Object.keys(definition.shape as object) : [];
  return issue.keys.map((key) => `unknown key "${key}".${suggest(key, known)}`).join(' ');
}

function describeIssue(issue: z.core.$ZodIssue, parent: PropertyKey[]): string[] {
  const path = [...parent, ...issue.path];
  // Of a union's alternatives, the one whose type fitted has the useful complaint.
  const fitted =
    issue.code === 'invalid_union' &&
    issue.errors.find((found) => found.every((inner) => inner.code !== 'invalid_type' || inner.path.length));
  if (fitted) return fitted.flatMap((inner) => describeIssue(inner, path));
  const fullPath = issue.code === 'unrecognized_keys' ? [...path, ...issue.keys.slice(0, 1)] : path;
  const place = fullPath
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
    .join('')
    .replace(/^\./, '');
  return [place ? `${place}: ${issue.message}` : issue.message];
}
