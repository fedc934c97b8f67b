// @module-tag long
// Seeded edits in each style of CSS: a note gives the line that was edited, or none.
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { CLI } from '../support/paths.js';
import { makeProject } from '../support/project.js';

const EDITS = Number(process.env.SOURCE_EDITS ?? 4);

/** The value that it has, and the one that an edit gives it. */
const VALUES = {
  fill: ['#dbeafe', '#fde68a'],
  padding: ['8px 16px', '8px 21px'],
  top: ['6px', '11px'],
  radius: ['8px', '15px'],
  line: ['#93c5fd', 'red'],
  ink: ['#1e3a8a', 'rgb(124, 45, 18)'],
  size: ['16px', '1.25rem'],
  weight: ['400', '700'],
  gap: ['12px', '3px'],
  token: ['#16a34a', '#be123c'],
  wide: ['2px', '9px'],
};

const plain = (v, box, label, dot) => `${box} {
  --dot: ${v.token};
  display: inline-flex;
  gap: ${v.gap};
  padding: ${v.padding};
  padding-top: ${v.top};
  border: 2px solid ${v.line};
  border-radius: ${v.radius};
  background: ${v.fill};
  color: ${v.ink};
  font-family: sans-serif;
}
${box}:hover {
  background: black;
}
${box} > ${label} {
  font-size: ${v.size};
  font-weight: ${v.weight};
}
${dot} {
  width: 20px;
  border-radius: 0;
  background-color: var(--dot);
}
@media (min-width: 600px) {
  ${dot} {
    border-radius: ${v.wide};
  }
}
`;

const sass = (v, name) => `$ink: ${v.ink};
$radius: ${v.radius};
@mixin edge {
  border: 2px solid ${v.line};
}
// The box, with its parts nested in it.
.${name} {
  --dot: ${v.token};
  @include edge;
  display: inline-flex;
  gap: ${v.gap};
  padding: ${v.padding};
  padding-top: ${v.top};
  border-radius: $radius;
  background: ${v.fill};
  color: $ink;
  font-family: sans-serif;
  &__label {
    font-size: ${v.size};
    font-weight: ${v.weight};
  }
  .dot {
    width: 20px;
    background-color: var(--dot);
    @media (min-width: 600px) {
      border-radius: ${v.wide};
    }
  }
}
`;

const html = (box, label, dot, words) =>
  `<div class="${box}"><span class="${label}">${words}</span><i class="${dot}"></i></div>`;
const shown = (markup) => `export const One = () => <div dangerouslySetInnerHTML={{ __html: \`${markup}\` }} />;`;
const mounted = (mount) => `export const One = () => <div ref={(target) => void (target && ${mount})} />;`;
const scoped = (v) => plain(v, '.root', '.label', '.dot');

const UTILITIES = {
  fill: ['bg-blue', 'bg-amber'],
  padding: ['px-4', 'px-5'],
  radius: ['rounded-2', 'rounded-4'],
  size: ['text-4', 'text-5'],
};
const UTILITY_CSS = `.bg-blue { background-color: #dbeafe }\n.bg-amber { background-color: #fde68a }\n.px-4 { padding-inline: 16px }\n.px-5 { padding-inline: 20px }
.rounded-2 { border-radius: 8px }\n.rounded-4 { border-radius: 2px }\n.text-4 { font-size: 16px }\n.text-5 { font-size: 20px }\n`;

/** For each style, the file with the styles, its text, and the story that shows it. Most call every component `.root`. */
const STYLES = {
  css: (v, name) => [
    `${name}.css`,
    plain(v, `.${name}`, 'span', `.${name} i`),
    `import './${name}.css';\n${shown(html(name, '', '', name))}`,
  ],
  modules: (v, name) => [
    `${name}.module.css`,
    scoped(v),
    `import s from './${name}.module.css';\n${shown(html('${s.root}', '${s.label}', '${s.dot}', name))}`,
  ],
  sass: (v, name) => [
    `${name}.scss`,
    sass(v, name),
    `import './${name}.scss';\n${shown(html(name, `${name}__label`, 'dot', name))}`,
  ],
  vue: (v, name) => [
    `${name}.vue`,
    `<template>\n  ${html('root', 'label', 'dot', name)}\n</template>\n\n<style scoped>\n${scoped(v)}</style>\n`,
    `import { createApp } from 'vue';\nimport App from './${name}.vue';\n${mounted('createApp(App).mount(target)')}`,
  ],
  svelte: (v, name) => [
    `${name}.svelte`,
    `${html('root', 'label', 'dot', name)}\n\n<style>\n${scoped(v)}</style>\n`,
    `import { mount } from 'svelte';\nimport App from './${name}.svelte';\n${mounted('mount(App, { target })')}`,
  ],
};

function componentsOf(isEdited) {
  const valuesOf = (all, edited) =>
    Object.fromEntries(Object.entries(all).map(([key, pair]) => [key, pair[Number(isEdited && key === edited)]]));
  const editsOf = (all, seed) =>
    fc.sample(fc.constantFrom(...Object.keys(all)), {
      seed: Number(process.env.SEED ?? 20261229) + seed,
      numRuns: EDITS,
      unbiased: true,
    });
  const styled = Object.entries(STYLES).flatMap(([style, filesOf], seed) =>
    editsOf(VALUES, seed).map((edited, at) => {
      const name = style + String.fromCharCode(97 + Math.floor(at / 26), 97 + (at % 26));
      // No two components of a library have quite the same values.
      const own = JSON.parse(
        JSON.stringify(valuesOf(VALUES, edited))
          .replace('#dbeafe', `#dbea${(254 - at).toString(16)}`)
          .replace('#fde68a', `#fde6${(138 + at).toString(16)}`),
      );
      const [file, text, story] = filesOf(own, name);
      return { style, edited, name, file: `src/${file}`, text, story };
    }),
  );
  const utilities = editsOf(UTILITIES, 9).map((edited, at) => {
    const name = `utility${String.fromCharCode(97 + at)}`;
    const text = `export const markup = \`<div\n  class="${name} ${Object.values(valuesOf(UTILITIES, edited)).join(' ')}"\n  style="width: 200px">${name}</div>\`;\n`;
    return {
      style: 'utility',
      edited,
      name,
      file: `src/${name}.js`,
      text,
      story: `import './utilities.css';\nimport { markup } from './${name}.js';\n${shown('${markup}')}`,
    };
  });
  return [...styled, ...utilities];
}

const [before, after] = [false, true].map(componentsOf);
let project;
const write = (components) => components.forEach(({ file, text }) => project.write(file, text));
const build = () =>
  project.exec(process.execPath, ['node_modules/.bin/storybook', 'build', '--quiet'], { reject: true });

beforeAll(async () => {
  project = makeProject(
    {},
    {
      'package.json': { type: 'module' },
      '.gitignore': 'node_modules\n.design-gate\nstorybook-static\n',
      '.storybook/main.js': `import vue from '@vitejs/plugin-vue';
import { svelte } from '@sveltejs/vite-plugin-svelte';
export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'], viteFinal: (config) => ({ ...config, plugins: [vue(), svelte(), ...config.plugins] }) };`,
      'src/utilities.css': UTILITY_CSS,
      ...Object.fromEntries(
        before.map(({ name, story }) => [
          `src/${name}.stories.jsx`,
          `import React from 'react';\nexport default { title: '${name}' };\n${story}\n`,
        ]),
      ),
    },
  ).linkPackages();
  write(before);
  project.commit();
  await build();
  await project.cli('run', '--dir', 'storybook-static');
  await project.cli('accept', '--all', '--reason', 'first');
  write(after);
}, 1_200_000);

function expectLines() {
  const results = after.map(({ style, edited, name, file, text }, at) => {
    const line = text.split('\n').findIndex((own, row) => own !== before[at].text.split('\n')[row]) + 1;
    const { notes, pass } = project.rung(`${name}--one`);
    const given = [...new Set(notes.flatMap(({ source }) => (source ? [`${source.file}:${source.line}`] : [])))];
    const outcome = given.length ? (given.join() === `${file}:${line}` ? 'right' : 'wrong') : 'none';
    return { style, outcome, pass, said: `${name} ${edited} line ${line}: ${given} ${notes.map((note) => note.text)}` };
  });
  const missed = results.filter(({ outcome }) => outcome !== 'right');
  if (process.env.SOURCE_EDITS)
    console.log(
      `${results.length - missed.length} of ${results.length} right`,
      missed.map(({ said }) => said),
    );
  expect(results.filter(({ outcome, pass }) => outcome === 'wrong' || pass !== false).map(({ said }) => said)).toEqual(
    [],
  );
  for (const style of new Set(results.map((one) => one.style)))
    expect(
      missed.filter((one) => one.style === style).length,
      missed.map(({ said }) => said).join('\n'),
    ).toBeLessThanOrEqual(EDITS / 10);
}

test('from a static build, in the terminal, on GitHub and for an agent', { timeout: 1_200_000 }, async () => {
  await build();
  const { stdout } = await project.exec(process.execPath, [CLI, 'run', '--dir', 'storybook-static'], {
    env: { GITHUB_ACTIONS: 'true' },
  });
  expectLines();
  const place = /src\/\w+\.(module\.)?css:\d+/;
  expect(stdout).toMatch(place);
  expect(stdout).toMatch(/^::error file=src\/[\w.]+,line=\d+,title=Design Gate%3A \w+--one::/m);
  expect((await project.exec(process.execPath, [CLI, 'hook', 'stop'], { input: '{}' })).stdout).toMatch(place);
  expect(project.rung('utilitya--one').changes[0].source.className).toMatch(/^(bg-amber|px-5|rounded-4|text-5)$/);
});

test('under storybook dev', { timeout: 1_200_000 }, async () => {
  project.remove('.design-gate');
  await project.cli('run');
  expectLines();
});
