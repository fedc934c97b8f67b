/** A failure that the user can mend: its message gives the cause and the next step, and it is shown without a stack. */
export class GateError extends Error {
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export const firstLine = (error: unknown): string => messageOf(error).trim().split('\n')[0] ?? '';
export const systemCode = (error: unknown): unknown =>
  error instanceof Error && 'code' in error ? error.code : undefined;

export interface Problem {
  code: string;
  text: string;
}

export function problemOf(error: unknown): Problem {
  if (error instanceof GateError) return { code: error.code, text: error.message };
  if (systemCode(error) === 'ENOSPC')
    return { code: 'disk-full', text: 'the disk is full. Free some space and run again.' };
  // sharp throws as it is imported, so no caller can say this for it.
  if (firstLine(error).startsWith('Could not load the "sharp" module'))
    return {
      code: 'differ-unavailable',
      text: 'sharp has no binary for this system. Install it with `npm install --include=optional`.',
    };
  if (error instanceof Error && 'syscall' in error)
    return { code: 'system-error', text: `${error.message}. Mend that and run again.` };
  return {
    code: 'internal-error',
    text: `${firstLine(error)}. Run again with NODE_DEBUG=design-gate to see the stack.`,
  };
}

export const reasonOf = ({ code, text }: Problem): string => `${code}: ${text}`;
export const codeOf = (reason: string): string => reason.split(':', 1)[0] ?? '';
