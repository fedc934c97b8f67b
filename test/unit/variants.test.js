// From Code Connect's maps to the variant that a story shows, and back to the args of every other.
import { expect, test } from 'vitest';
import { CodeConnect } from '../../src/plan/code-connect/code-connect';
import { fittingVariants } from '../../src/plan/sets/fit';
import { recipesFor } from '../../src/plan/sets/recipes';
import { openProject } from '../../src/project/project';
import { changelogOf } from '../../src/wording/changelog';
import { SET_LINK } from '../support/figma-set.js';
import { makeProject } from '../support/project.js';

const MAPS = {
  Avatar: `initials: figma.enum('Type', { Initial: figma.string('Initials') }), src: figma.enum('Type', { Image: photo })`,
  Sized: `size: figma.enum('Type', { Large: 'large', Small: 'small' })`,
  Toned: `tone: figma.enum('Type', { Primary: 'primary', Neutral: 'neutral' })`,
  Box: `defaultSelected: figma.enum('Type', { Checked: true, Mixed: true }), isMixed: figma.enum('Type', { Mixed: true })`,
};
const VALUES = {
  Avatar: ['Image', 'Initial'],
  Sized: ['Large', 'Medium', 'Small'],
  Toned: ['Primary', 'Neutral', 'Subtle'],
  Box: ['Checked', 'Mixed', 'Unchecked'],
};

function read(name, args) {
  const folder = makeProject(
    {},
    {
      'kit.tsx': `export const ${name} = 1;`,
      'kit.figma.tsx': `import { ${name} } from './kit';\nfigma.connect(${name}, '${SET_LINK}', { props: { ${MAPS[name]} } });`,
      'x.stories.tsx': `import { ${name} } from './kit';\nexport default { component: ${name} };\nexport const One = {};`,
    },
  );
  const entry = { id: 'x--one', importPath: './x.stories.tsx' };
  const { properties, lacking, props } = new CodeConnect(openProject({ cwd: folder.dir })).linkFor(entry, args);
  const variants = VALUES[name].map((value) => ({ name: `Type=${value}`, value }));
  const [{ value: own }] = fittingVariants(
    variants,
    { Type: VALUES[name][0] },
    { args, connected: properties, lacking },
  );
  const property = { name: 'Type', values: VALUES[name], own, usual: VALUES[name][0] };
  const made = (map) =>
    Object.fromEntries(
      [...recipesFor(property, [property], { args, props, map, argKinds: {}, modes: [], toolbar: {} })].map(
        ([value, recipe]) => [value, recipe.args],
      ),
    );
  return { own, made };
}

test.each([
  ['Avatar', { initials: 'AB' }, 'Initial'],
  ['Sized', {}, 'Medium'],
  ['Toned', {}, 'Primary'],
  ['Box', {}, 'Unchecked'],
  ['Box', { isSelected: true }, 'Checked'],
])('%s with %j shows %s', (name, args, value) => expect(read(name, args).own).toBe(value));

test("the story's own arg is the one that is switched", () => {
  expect(read('Box', { isSelected: true }).made()).toEqual({
    Checked: {},
    Mixed: { isSelected: true, isMixed: true },
    Unchecked: { isSelected: false },
  });
  expect(read('Box', {}).made().Checked).toEqual({ defaultSelected: true });
});

test("a map makes its own value, the story's too, and no other", () => {
  const { made } = read('Toned', { loud: true });
  expect(made({ 'Type=Subtle': { args: { loud: false } }, 'Type=Primary': { args: { tone: 'first' } } })).toEqual({
    Primary: { tone: 'first' },
    Neutral: { tone: 'neutral' },
    Subtle: { loud: false },
  });
});

test('the changelog tells two components of one name apart', () => {
  const changed = (node) => ({
    component: 'Tag',
    link: `?node-id=${node}`,
    changes: [{ kind: 'new' }],
    stories: [node],
  });
  expect(changelogOf(['1-1', '2-2'].map(changed)).map(({ text }) => text)).toEqual([
    'Tag (node 1-1): new; 1 story',
    'Tag (node 2-2): new; 1 story',
  ]);
});
