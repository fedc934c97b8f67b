// A designer's edit, from the sync to the pull request that the scheduled workflow keeps.
import yaml from 'js-yaml';
import { expect, test } from 'vitest';
import { drawNode, nodeOf } from '../../scripts/draw-node.js';
import { BUTTON_CSS, buttonSpec, serveSet, SET_LINK } from '../support/figma-set.js';
import { serveGitHub } from '../support/github-server.js';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

const PROPERTIES = { Size: ['Medium', 'Small'], State: ['Default', 'Hover'] };

async function setUp(onTestFinished) {
  const [figma, site] = await Promise.all([serveSet(PROPERTIES, buttonSpec()), serveFixtures()]);
  onTestFinished(() => [figma, site].forEach((server) => server.close()));
  const project = Object.assign(makeProject({}, { 'kit.css': BUTTON_CSS }), { env: figma.env });
  const show = (css) => (site.knobs = { css, parameters: { designGate: { ref: SET_LINK, variants: 'all' } } });
  show(BUTTON_CSS);
  // The other stories are not listed, so that a command with no ids takes this one alone.
  const { entries, v } = await (await fetch(`${site.url}/index.json`)).json();
  site.extras['/index.json'] = [
    'application/json',
    JSON.stringify({ v, entries: { 'kit--button': entries['kit--button'] } }),
  ];
  const cli = (...args) => project.cli(...args, '--url', site.url);
  return { figma, site, project, show, cli };
}

test('sync says what changed, the run says who moved, and the old design goes once the code has caught up', async ({
  onTestFinished,
}) => {
  const { figma, project, show, cli } = await setUp(onTestFinished);
  figma.published = [{ node_id: '7:7', name: 'Avatar' }];
  expect((await cli('figma', 'sync')).stdout).toContain('Avatar');
  const stored = () => project.list('design-ref/**').map(project.read).join();
  const before = stored();
  expect(await cli('figma', 'sync', '--check')).toMatchObject({
    exitCode: 0,
    stdout: 'The design has not changed; 1 API request.',
  });

  figma.edit(buttonSpec({ radius: 12 }));
  const LINE = 'Button: border-radius 8px → 12px, in 4 variants; 1 story';
  expect(await cli('figma', 'sync', '--check')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(LINE) });
  expect(stored()).toBe(before);
  expect(JSON.parse((await cli('figma', 'sync', '--json')).stdout).changes).toMatchObject([
    { text: LINE, from: '8px', to: '12px' },
  ]);
  await cli('run');
  expect(project.rung('kit--button').notes).toMatchObject([
    {
      text: expect.stringMatching(/the design changed on \d+ \w+: border-radius 8px → 12px. The page still has 8px/),
      source: { file: 'kit.css', line: 5 },
    },
  ]);
  expect(project.verdict().causes).toMatchObject([{ moved: 'design' }]);

  await project.cli('diverge', '--moved', 'design', '--todo', '--reason', 'later');
  expect(project.verdict().overall).toBe('pass');
  show(BUTTON_CSS.replace('radius: 8px', 'radius: 12px'));
  await cli('run');
  await cli('prune', '--delete');
  expect(project.list('design-ref/{history,known}/**')).toEqual([]);
});

test('variants that are redrawn and look the same are no change', { tags: 'long' }, async ({ onTestFinished }) => {
  const { figma, project, cli } = await setUp(onTestFinished);
  const said = async () => (await cli('figma', 'sync')).all;
  expect(await said()).toMatch(/scope/);
  const designs = () =>
    project.list('design-ref/figma/**/2-*.{png,layers.json}').map((file) => [file, project.bytes(file)]);
  const before = designs();
  figma.edit(buttonSpec(), { firstId: 50 });
  expect(await said()).toMatch(/^0 updated, 4 unchanged/);
  expect(designs()).toEqual(before);
  figma.edit(buttonSpec(), { among: { ...PROPERTIES, State: ['Default', 'Disabled'] }, firstId: 70 });
  expect(await said()).toMatch(/Button: removed, in .*Hover[^]*Button: new, in .*Disabled/);
});

test('the scheduled workflow keeps one pull request up to date', { tags: 'long' }, async ({ onTestFinished }) => {
  const { figma, site, project, cli } = await setUp(onTestFinished);
  const [remote, events, github] = [makeProject(null), makeProject(null), await serveGitHub()];
  onTestFinished(github.close);
  await project.cli('init', '--ci', 'github');
  await cli('figma', 'sync');
  project.commit();
  remote.git('init', '-q', '--bare', '-b', 'main');
  project.git('push', '-q', remote.dir, 'main');
  const { steps } = yaml.load(project.read('.github/workflows/design-gate-figma.yml')).jobs.sync;

  /** Runs the steps from the sync on, in a shallow clone, each with only the secrets that it is given. */
  async function runWorkflow(token = 'test') {
    const job = makeProject(null);
    job.git('clone', '-q', '--depth=1', `file://${remote.dir}`, '.');
    events.write('output', '');
    let printed = '';
    for (const step of steps.slice(steps.findIndex(({ id }) => id === 'sync'))) {
      if (step.if && !events.read('output').includes('changed=true')) continue;
      const [, command] = step.run.replace('--dir storybook-static', `--url ${site.url}`).split(/ design-gate /);
      const args = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
      const secrets = {
        FIGMA_TOKEN: step.env?.FIGMA_TOKEN && token,
        GITHUB_TOKEN: step.env?.GITHUB_TOKEN && 'test-token',
      };
      const env = { ...figma.env, ...github.env, ...secrets, GITHUB_OUTPUT: events.path('output') };
      const { all, failed } = await job.start(args, { env });
      printed = all;
      if (failed && !step['continue-on-error']) break;
    }
    return printed;
  }

  expect(await runWorkflow()).toBe('Figma has not changed.');
  expect(await runWorkflow('old')).toMatch(/::error title=Figma sync::.*may have expired/);
  figma.edit(buttonSpec({ radius: 12 }));
  expect(await runWorkflow()).toBe('Opened #1.');
  expect(github.pulls[0].body).toMatch(/radius 8px → 12px, in 4 variants[^]*kit.{1,2}css.{1,2}5/);
  expect(remote.git('ls-tree', '-r', '--name-only', 'design-gate/figma')).toMatch(
    /design-ref\/history[^]*design-ref\/known/,
  );
  figma.edit(buttonSpec({ radius: 16 }));
  expect(await runWorkflow()).toBe('Updated #1.');
  figma.edit(buttonSpec());
  expect(await runWorkflow()).toMatch(/^Closed #1/);
  expect([github.pulls.length, github.dispatches.length]).toEqual([1, 2]);
});

test(
  'a hand export that hides a synced design is a change of the design',
  { tags: 'long' },
  async ({ onTestFinished }) => {
    const { site, project, cli } = await setUp(onTestFinished);
    site.knobs.parameters = { design: { type: 'figma', url: SET_LINK } };
    const png = await drawNode(nodeOf(buttonSpec({ radius: 16 })({ Size: 'Medium' })));
    const moved = async () => {
      await cli('run');
      return project.rung('kit--button').changes.map((change) => change.moved);
    };
    await cli('figma', 'sync');
    project.write('design-ref/kit--button@2x.png', png);
    project.commit();
    expect(await moved()).toEqual([undefined]);

    project.remove('design-ref/kit--button@2x.png');
    project.write('exports/kit--button@2x.png', png);
    expect((await cli('import', 'exports')).stdout).toMatch(/1 story/);
    expect(await moved()).toEqual(['design']);
  },
);

test('git tells who moved, for an export that is replaced by hand', { tags: 'long' }, async ({ onTestFinished }) => {
  const [site, FILE] = [await serveFixtures(), 'design-ref/gate--atom@2x.png'];
  onTestFinished(site.close);
  const project = makeProject({}, { [FILE]: await chipDesign(), '.gitignore': '.design-gate' });
  const moved = async () => {
    await project.cli('run', '--url', site.url, 'gate--atom');
    return project.rung('gate--atom').changes.map((change) => change.moved);
  };
  project.commit();
  project.write(FILE, await chipDesign({ fill: '#b91c1c' }));
  expect(await moved()).toEqual(['design']);
  project.commit();
  expect(await moved()).toEqual(['design']);
  project.remove('.git');
  expect(await moved()).toEqual([undefined]);
});
