import { join } from 'node:path';
import { firstLine } from '../../model/errors';
import type { Project } from '../../project/project';
import { readText } from '../../project/read';
import { inEndingsOf, PACKAGE, writeSource, type Step } from './step';
import { atLeast, installedVersion, PANEL_NEEDS, RUNNERS_NEED } from './versions';
import { findWiring, type Wiring } from './wiring';

const importOf = (entry: string): string => `import { withDesignGate } from '${PACKAGE}/${entry}';`;

const NEW_HOOK = `${importOf('test-runner')}\n\nexport default withDesignGate();\n`;
const NEW_JEST_CONFIG = `import { getJestConfig } from '@storybook/test-runner';\n${importOf('jest')}\n\nexport default withDesignGate(getJestConfig());\n`;

async function registerAddon({ main, configDir }: Wiring): Promise<Step> {
  const manual = (why: string): Step => ({
    file: main ?? join(configDir, 'main.js'),
    state: 'manual',
    todo: `${why} Add this to its config:\n  addons: ['${PACKAGE}'],`,
  });
  if (!main) return manual('It was not found.');
  try {
    const { loadConfig, printConfig } = await import('storybook/internal/csf-tools');
    const source = readText(main);
    if (new RegExp(`['"\`]${PACKAGE}['"\`/]`).test(source.replace(/^\s*\/\/.*/gm, '')))
      return { file: main, state: 'unchanged' };
    const config = loadConfig(source, main).parse();
    const addons = config.getFieldNode(['addons']);
    // With no list in sight, a spread may bring one that a new list would hide.
    if (!config.getFieldNode(['stories']) || (addons ? addons.type !== 'ArrayExpression' : /\.\.\.\w/.test(source)))
      return manual('Its addons are not a plain list.');
    config.appendValueToArray(['addons'], PACKAGE);
    return writeSource(main, inEndingsOf(source, printConfig(config).code.replaceAll('\r\n', '\n')));
  } catch (error) {
    return manual(`It could not be edited (${firstLine(error)}).`);
  }
}

/** Storybook leaves it to a preview with CSF factories to load its addons' preview code. */
function checkPreview({ preview }: Wiring): Step[] {
  const source = preview ? readText(preview) : '';
  if (!preview || !source.includes('definePreview') || source.includes(PACKAGE)) return [];
  return [
    {
      file: preview,
      state: 'manual',
      todo: `For typed parameters and the design overlay, add:\n  import designGate from '${PACKAGE}';\n  definePreview({ addons: [designGate()] })`,
    },
  ];
}

/** Passes a module's default export through `withDesignGate`, where it has exactly one that is a plain expression. */
function wrapExport(file: string, entry: 'jest' | 'test-runner'): Step {
  const source = readText(file);
  if (source.includes(`${PACKAGE}/${entry}`)) return { file, state: 'unchanged' };
  const EXPORT = /^export default (?!function|async|class|\()/gm;
  if (source.match(EXPORT)?.length === 1 && !/^export (const|function|async|\{)/m.test(source)) {
    const body = source.replace(EXPORT, 'const beforeDesignGate = ').trimEnd();
    return writeSource(
      file,
      `${inEndingsOf(source, `${importOf(entry)}\n`)}${body}${inEndingsOf(source, '\n\nexport default withDesignGate(beforeDesignGate);\n')}`,
    );
  }
  if (entry === 'jest' && source.match(/^module\.exports = (?!function|async|\()/gm)?.length === 1)
    return writeSource(
      file,
      source.trimEnd() +
        inEndingsOf(source, `\n\nmodule.exports = require('${PACKAGE}/jest').withDesignGate(module.exports);\n`),
    );
  return {
    file,
    state: 'manual',
    todo: `As an ES module, pass what it exports through the gate:\n  ${importOf(entry)}\n  export default withDesignGate(config);`,
  };
}

const wireTestRunner = ({ root }: Project, { hook, jestConfig, configDir }: Wiring): Step[] => [
  hook ? wrapExport(hook, 'test-runner') : writeSource(join(configDir, 'test-runner.mjs'), NEW_HOOK),
  jestConfig ? wrapExport(jestConfig, 'jest') : writeSource(join(root, 'test-runner-jest.config.mjs'), NEW_JEST_CONFIG),
];

/** Adds the key as text, so that the rest of the config stays as it was typed. */
function wireVitest(project: Project): Step {
  const file = project.configFile;
  if (project.config.vitest !== undefined) return { file, state: 'unchanged' };
  const version = installedVersion(project, 'vitest');
  if (version && !atLeast(version, '4'))
    return {
      file,
      state: 'manual',
      todo: `The gate needs Vitest 4, and this is ${version}. Once you have upgraded, add:\n  "vitest": true`,
    };
  const source = readText(file);
  const indent = /^\s*\{(\s*)"/.exec(source)?.[1];
  const addition = indent === undefined ? ' "vitest": true ' : `,${indent || ' '}"vitest": true`;
  return writeSource(
    file,
    source.replace(/\s*\}\s*$/, (end) => addition + end),
  );
}

export async function wireStorybook(project: Project): Promise<Step[]> {
  const wiring = findWiring(project);
  const version = installedVersion(project, 'storybook');
  const tooOld = (what: string): Step => ({
    file: wiring.configDir,
    state: 'manual',
    todo: `${what}, and this is ${version}. Until you upgrade, gate a build:\n  design-gate run --dir storybook-static`,
  });
  if (version && !atLeast(version, PANEL_NEEDS)) return [tooOld(`The panel needs Storybook ${PANEL_NEEDS}`)];
  if (version && !atLeast(version, RUNNERS_NEED))
    return [
      await registerAddon(wiring),
      ...(wiring.runners.testRunner || wiring.runners.vitest
        ? [tooOld(`The gate in your test runner needs Storybook ${RUNNERS_NEED}`)]
        : []),
    ];
  return [
    await registerAddon(wiring),
    ...checkPreview(wiring),
    ...(wiring.runners.testRunner ? wireTestRunner(project, wiring) : []),
    ...(wiring.runners.vitest ? [wireVitest(project)] : []),
  ];
}
