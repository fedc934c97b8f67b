import type { Meta, StoryObj } from '@storybook/react-vite';
import type { DesignGateParameters } from '../../addon';
import { Tag } from './components';

// One link to the component set serves every story and state.
const designGate = {
  level: 'atom',
  ref: 'https://www.figma.com/design/DemoDemoDemoDemoDemo00/?node-id=1-1',
} satisfies DesignGateParameters;

const meta = {
  title: 'Atoms/Tag',
  component: Tag,
  args: { label: 'Overdue' },
  parameters: { designGate },
} satisfies Meta<typeof Tag>;
export default meta;

export const Small: StoryObj<typeof meta> = {
  args: { size: 'sm' },
  parameters: {
    designGate: { states: { hover: [{ type: 'hover', selector: '.tag' }] } } satisfies DesignGateParameters,
  },
};

export const Large: StoryObj<typeof meta> = { args: { size: 'lg' } };

// The set has no dark variant. Figma's variables say what its layers are in that theme.
export const Themed: StoryObj<typeof meta> = {
  args: { size: 'lg' },
  parameters: {
    designGate: { modes: { light: { theme: 'light' }, dark: { theme: 'dark' } } } satisfies DesignGateParameters,
  },
};
