import { isRenderCode, type Code } from './codes';

/** A failure that the user can mend: its message gives the cause and the next step, and it is shown without a stack. */
export class GateError extends Error {
  constructor(
    readonly code: Code,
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
  code: Code;
  text: string;
}

/** The UI's own failure to render, which makes its rung invalid. */
export const isRenderFault = (error: unknown): error is GateError =>
  error instanceof GateError && isRenderCode(error.code);
