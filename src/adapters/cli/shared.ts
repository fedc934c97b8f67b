import { InvalidArgumentError, Option, type Command } from 'commander';
import { REPORTERS, type Reporter } from '../../model/reporters';
import type { ProjectOptions } from '../../project/project';
import { printable } from '../../wording/escape';

export interface Common extends ProjectOptions {
  json?: boolean;
}
export interface Where {
  url?: string;
  dir?: string;
}

export const withProject = (command: Command): Command =>
  command
    .option('--config <file>', 'use this config file')
    .option('--output <folder>', 'keep the verdict and images here (default: .design-gate)')
    .option('--json', 'print the result as JSON');

export const withStorybook = (command: Command): Command =>
  command
    .addOption(new Option('--url <url>', 'a running Storybook').conflicts('dir'))
    .option('--dir <folder>', "a static build (with neither, the project's own Storybook is started)");

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number, from 1.');
  return Number(text);
}

function addReporters(text: string, earlier: Reporter[] = []): Reporter[] {
  return [
    ...earlier,
    ...text.split(',').map((name) => {
      const known = REPORTERS.find((reporter) => reporter === name.trim());
      if (!known) throw new InvalidArgumentError(`Expected one of ${REPORTERS.join(', ')}.`);
      return known;
    }),
  ];
}

export const withReporters = (command: Command): Command =>
  command.option('--reporter <names>', `also write reports: ${REPORTERS.join(', ')}`, addReporters);

/** Prints `data` for programs, or `lines` for people. */
export function answer({ json }: Common, data: unknown, lines: (string | false | undefined)[]): void {
  console.log(
    json ? JSON.stringify(data, null, 2) : printable(lines.filter((line) => typeof line === 'string').join('\n')),
  );
}

export const notice = (text: string): void => console.error(printable(text));
