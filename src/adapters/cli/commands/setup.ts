import { relative, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { openProject } from '../../../project/project';
import { describeConnections } from '../../../wording/links';
import { answer, positiveInteger, withProject, type Common } from '../shared';

export function addSetupCommands(program: Command): void {
  program
    .command('init')
    .summary('set the gate up in this project')
    .description(
      'Write the config, register the addon, and add the test-runner hook, its Jest config and the ignore entry. Safe to run twice.',
    )
    .option(
      '--agent',
      "also add a section to AGENTS.md, and Claude Code's stop hook, skill, agent and permission rules",
    )
    .addOption(
      new Option('--ci <service>', 'also write workflows that gate a pull request and take its sign-off').choices([
        'github',
      ]),
    )
    .option('--against <base>', 'compare with this branch in place of stored baselines, also in the workflows')
    .option('--renew', 'with --ci: replace the workflows even if they have been edited')
    .option('--config <file>', 'write this config file')
    .option('--json', 'print the result as JSON')
    .action(async (options: Common & { agent?: boolean; ci?: 'github'; renew?: boolean; against?: string }) => {
      const steps = await (
        await import('../../setup/init')
      ).init(process.cwd(), { ...options, config: options.config && resolve(options.config) });
      const lines = steps.map(
        (step) =>
          `${(step.state === 'manual' ? 'TO DO' : step.state).padEnd(10)} ${relative(process.cwd(), step.file)}${step.state === 'manual' ? `\n${step.todo.replace(/^/gm, '           ')}` : ''}`,
      );
      const { CodeConnect } = await import('../../../plan/code-connect/code-connect');
      const found = describeConnections(new CodeConnect(openProject(options)).summarise());
      answer(options, steps, [
        ...lines,
        '',
        found && `Code Connect: ${found}.`,
        found
          ? 'Next: set FIGMA_TOKEN, then run `design-gate figma sync` and `design-gate run`.'
          : 'Next: put an export at design-ref/<story id>@2x.png, if there is none, and run `npx --no design-gate run`.',
      ]);
    });

  program
    .command('install-browser')
    .description("download the headless shell of design-gate's own Playwright")
    .option('--with-deps', 'also install the system packages that it needs')
    .action(async ({ withDeps }: { withDeps?: boolean }) => {
      process.exitCode = (await (await import('../../setup/browser')).installBrowser(!!withDeps)) ? 0 : 2;
    });

  withProject(program.command('serve-browser'))
    .description("let other machines capture with this one's browser, through `run --connect`")
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port to listen on', positiveInteger, 3333)
    .action(async (options: Common & { host: string; port: number }) => {
      const [{ serveBrowser }, { findBrowser }] = await Promise.all([
        import('../../setup/browser-server'),
        import('../../../capture/browser/find'),
      ]);
      const address = await serveBrowser(options.host, options.port, findBrowser(openProject(options)));
      answer(options, { address }, [`Serving the browser. Run with --connect ${address}`]);
    });

  withProject(program.command('doctor'))
    .description('check the browser, the differ, the versions and the wiring')
    .option('--links', 'also list each Code Connect link that cannot be read or serves no story')
    .action(async (options: Common & { links?: boolean }) => {
      const project = openProject(options);
      const checks = await (await import('../../setup/doctor')).diagnose(project, options.links);
      answer(
        options,
        checks,
        checks.map(({ name, state, text }) => `${state.padEnd(5)} ${name.padEnd(12)} ${text}`),
      );
      process.exitCode = checks.some(({ state }) => state === 'fail') ? 2 : 0;
    });
}
