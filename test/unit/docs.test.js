import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse } from '@babel/parser';
import postcss from 'postcss';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { makeProgram } from '../../src/adapters/cli/program';
import { configSchema } from '../../src/model/config';
import { storyParameters } from '../../src/model/parameters';
import { nodesOf, within } from '../support/docs.js';
import { ROOT } from '../support/paths.js';

const PAGES = globSync(['README.md', 'CHANGELOG.md', 'docs/*.md'], { cwd: ROOT });

const anchorsOf = (page) =>
  nodesOf(page, 'heading').map((heading) =>
    within(heading)
      .map(({ value = '' }) => value)
      .join('')
      .toLowerCase()
      .replace(/[^\w\s-]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('every link of %s leads somewhere', (page) => {
  const dead = nodesOf(page, 'link', 'image').filter(({ url }) => {
    const [path, anchor] = url.split('#');
    const target = path ? posix.join(posix.dirname(page), path) : page;
    return !/^https:/.test(url) && !(existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor)));
  });
  expect(dead.map(({ url }) => url)).toEqual([]);
});

function checkScript(text) {
  const walk = (node) => {
    if (node?.key?.name === 'designGate')
      storyParameters.parse(new Function(`return ${text.slice(node.value.start, node.value.end)}`)());
    else if (node && typeof node === 'object') Object.values(node).forEach(walk);
  };
  walk(parse(text, { sourceType: 'module', plugins: ['jsx', 'typescript'] }).program);
}

function checkCommands(text) {
  for (const [, line] of text.matchAll(/(?:^|\s)design-gate ([^#|\n]*)/g)) {
    const words = line
      .replace(/"[^"]*"/g, '')
      .trim()
      .split(/\s+/);
    const find = (parent, name) => parent?.commands.find((one) => one.name() === name);
    const first = find(makeProgram(), words[0]);
    const command = find(first, words[1]) ?? first;
    expect(
      command?.options.map(({ long }) => long),
      line,
    ).toEqual(expect.arrayContaining(words.filter((word) => word.startsWith('--'))));
  }
}

const CHECKS = {
  json: (text) => configSchema.parse(JSON.parse(text)),
  css: (text) => postcss.parse(text),
  sh: checkCommands,
  ...Object.fromEntries(['js', 'jsx', 'ts', 'tsx'].map((language) => [language, checkScript])),
};

test.each(PAGES)('every example of %s parses, with real keys, commands and flags', (page) => {
  for (const { lang, value } of nodesOf(page, 'code')) expect(() => CHECKS[lang]?.(value), value).not.toThrow();
});
