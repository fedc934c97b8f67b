import { GateError } from '../../model/errors';
import { toolFailed, toolMissing, type INSTALL_TOOL } from '../../wording/errors/native';

/** A simulator, an emulator or a phone with the user's gallery app on it. */
export interface Device {
  name: string;
  open(rungId: string): Promise<void>;
  screenshot(): Promise<Buffer>;
  /** How the app died, if it has. */
  crash(): Promise<string | undefined>;
  /** Rows at the top of a screenshot that cannot be held still. */
  statusBarHeight(screen: { width: number; height: number }): number;
}

/** Registers how to put a setting of the device back. It is called at the end of the run, also after an interrupt. */
export type OnRestore = (program: string, args: string[]) => void;

export interface Output {
  ok: boolean;
  text: string;
  bytes: Buffer;
}

export const BUILD_TIMEOUT = 30 * 60_000;

/** Runs a platform tool. `install` picks the advice on how to get it. */
export async function runTool(
  program: string,
  args: string[],
  install: keyof typeof INSTALL_TOOL,
  options: { cwd?: string; timeout?: number; env?: Record<string, string> } = {},
): Promise<Output> {
  const { execa } = await import('execa');
  const result = await execa(program, args, {
    timeout: 120_000,
    ...options,
    encoding: 'buffer',
    reject: false,
    stdin: 'ignore',
    stripFinalNewline: false,
  });
  if (result.code === 'ENOENT' || result.code === 'EACCES') throw toolMissing(program, install);
  const bytes = Buffer.from(result.stdout);
  const said = `${bytes.subarray(-2_000_000).toString()}\n${Buffer.from(result.stderr).toString()}`.trim();
  return { ok: !result.failed, bytes, text: result.timedOut ? `${said}\ntimed out` : said };
}

export const toolFailure = (what: string, { text }: Output): GateError => toolFailed(what, text);
