import type { Meta, StoryObj } from '@storybook/react-vite';
import React from 'react';
import { fn } from 'storybook/test';
import { convert, ThemeProvider, themes } from 'storybook/theming';
import { Panel } from '../../addon/panel/Panel';
import { failing, passing, PICTURES, resultsOf, STORY, uncompared, urlsOf } from './examples';

const meta = {
  title: 'Panel',
  component: Panel,
  // They use the machine's own fonts, so no one baseline would hold everywhere.
  tags: ['!test'],
  parameters: { layout: 'fullscreen', designGate: { skip: true } },
  args: {
    storyId: STORY,
    activity: null,
    results: resultsOf(),
    urlsOf,
    onSelect: fn(),
    onChange: fn(),
    onStep: fn(),
    send: fn(async () => undefined),
  },
  decorators: [
    (Story, { globals }) => (
      <ThemeProvider theme={convert(globals.theme === 'dark' ? themes.dark : themes.light)}>
        <div style={{ height: '100vh' }}>
          <Story />
        </div>
      </ThemeProvider>
    ),
  ],
} satisfies Meta<typeof Panel>;
export default meta;

type Story = StoryObj<typeof meta>;

export const NotRun: Story = {};
export const Running: Story = { args: { results: resultsOf(failing), activity: { done: 12, total: 40 } } };
export const Pass: Story = { args: { results: resultsOf(passing) } };
export const Fail: Story = { args: { results: resultsOf(failing) } };
export const Stale: Story = { args: { results: resultsOf({ ...passing, stale: true }) } };
export const Diverged: Story = {
  args: {
    results: resultsOf({
      ...failing,
      status: 'pass',
      pass: true,
      findings: [],
      code: 'diverged',
      reason: 'diverged: a stronger fill reads better in tables',
    }),
  },
};

export const NoReference: Story = {
  args: {
    results: resultsOf({
      ...passing,
      ...uncompared,
      status: 'skipped',
      pass: null,
      code: 'no-reference',
      reason: 'no-reference',
      images: { candidate: PICTURES.design },
    }),
  },
};

export const Invalid: Story = {
  args: {
    results: resultsOf({
      ...passing,
      ...uncompared,
      status: 'fail',
      pass: false,
      renderValid: false,
      capture: undefined,
      images: {},
      code: 'story-threw',
      reason: 'story-threw: the story threw: no theme provider. Open it in Storybook and fix it.',
    }),
  },
};

export const MismatchedExport: Story = {
  args: {
    results: resultsOf({
      ...passing,
      status: 'error',
      pass: false,
      diffRatio: null,
      images: { reference: PICTURES.wide, candidate: PICTURES.design },
      code: 'reference-mismatch',
      reason:
        'reference-mismatch: the UI is 64×24 px and the design is 130×24 px, another shape. Check that the export is of this frame, and only of it, before touching the UI.',
    }),
  },
};

const part = 'atoms-label--small';
export const Blocked: Story = {
  args: {
    results: resultsOf(
      {
        ...failing,
        level: 'molecule',
        status: 'skipped',
        pass: null,
        findings: [],
        code: 'blocked',
        reason: `blocked: fix ${part} first`,
        builtFrom: [part],
        blockedBy: [part],
      },
      { ...failing, id: part, base: part, story: part },
    ),
  },
};

export const ModesAndStates: Story = {
  args: {
    results: resultsOf(
      { ...passing, id: `${STORY}--light`, mode: 'light' },
      { ...failing, id: `${STORY}--dark`, mode: 'dark' },
      { ...passing, id: `${STORY}--dark--hover`, mode: 'dark', state: 'hover' },
    ),
  },
};

export const ReadOnly: Story = { args: { results: resultsOf(failing), send: undefined } };
export const DamagedVerdict: Story = {
  args: { results: { state: 'unreadable', problem: 'the verdict is damaged, out of reach, or from a later release' } },
};
