import { expect, test } from 'vitest';
import { spreadOf } from '../../src/project/impact/barrels';
import { makeProject } from '../support/project.js';

const vue = (
  style,
  script = "<script setup>\nimport { ref } from 'vue';\nconst open = ref(false);\nwatchAll();\n</script>",
) => `${script}\n<template><b class="tag" /></template>\n${style}`;
const SCOPED = '<style scoped lang="scss">\n@use "./sizes";\n.tag { color: red }\n</style>';
const BARRELS = [
  (file) => `export { default as Tag } from './${file}';\nexport { Card } from './card.js';`,
  (file) => `import Tag from './${file}';\nimport { Card } from './card.js';\nexport { Tag, Card };`,
];

test.for([
  ['a scoped style', 'Tag.vue', vue(SCOPED), 'a'],
  ['no style', 'Tag.vue', vue('<!-- <style> b { color: red } </style> -->'), 'a'],
  ['the options API', 'Tag.vue', vue(SCOPED, '<script>export default { data: () => load() };</script>'), 'a'],
  ['a style that is not scoped', 'Tag.vue', vue(`${SCOPED}<style>b { color: red }</style>`), 'ab'],
  ['a CSS module, whose tags are global', 'Tag.vue', vue('<style module>b { color: red }</style>'), 'ab'],
  ['a global selector', 'Tag.vue', vue('<style scoped>:global(b) { color: red }</style>'), 'ab'],
  ['a font face', 'Tag.vue', vue('<style scoped>@font-face { font-family: red }</style>'), 'ab'],
  ['another mixin', 'Tag.vue', vue('<style scoped lang="scss">@include red;</style>'), 'ab'],
  ['a script that runs on load', 'Tag.vue', vue(SCOPED, '<script>setUp(); export default {};</script>'), 'ab'],
  [
    'a Svelte style',
    'Tag.svelte',
    '<script lang="ts">let { a } = $props(); track();</script><b /><style>b { color: red }</style>',
    'a',
  ],
  ['global keyframes', 'Tag.svelte', '<b /><style>@keyframes -global-red {}</style>', 'ab'],
  ['a Svelte module script', 'Tag.svelte', '<script context="module">setUp("red");</script><b />', 'ab'],
  ['a custom element', 'Tag.svelte', '<svelte:options customElement="red-tag" /><b />', 'ab'],
])('an edit to a component with %s', ([, file, source, taken]) => {
  for (const barrel of BARRELS) {
    const { dir } = makeProject(null, {
      [file]: source,
      'index.js': barrel(file),
      'a.stories.js': "import { Tag } from './index.js';",
      'b.stories.js': "import { Card } from './index.js';",
    });
    const importers = { [file]: ['index.js'], 'card.js': ['index.js'], 'index.js': ['a.stories.js', 'b.stories.js'] };
    const { modules } = spreadOf({ root: dir }, file, source.replaceAll('red', 'blue'), importers);
    expect([...modules].flatMap((path) => (path.includes('stories') ? path[0] : [])).join('')).toBe(taken);
  }
});
