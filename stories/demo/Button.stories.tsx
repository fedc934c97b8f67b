import type { Meta, StoryObj } from '@storybook/react-vite';
import type { DesignGateParameters } from '../../addon';
import { Button } from './components';

// The first story is rendered in every variant of the set that no story shows. An export in design-ref/ that is named
// after a story comes before the set.
const meta = {
  title: 'Atoms/Button',
  component: Button,
  argTypes: {
    variant: { control: 'radio', options: ['primary', 'secondary'] },
    size: { control: 'radio', options: ['md', 'sm'] },
    disabled: { control: 'boolean' },
  },
  parameters: {
    design: { type: 'figma', url: 'https://www.figma.com/design/DemoDemoDemoDemoDemo00/?node-id=3-1' },
    designGate: { level: 'atom', variants: 'all' } satisfies DesignGateParameters,
  },
} satisfies Meta<typeof Button>;
export default meta;

export const Primary: StoryObj<typeof meta> = {
  args: { label: 'New invoice' },
  parameters: {
    designGate: { states: { hover: [{ type: 'hover', selector: '.button' }] } } satisfies DesignGateParameters,
  },
};

export const Secondary: StoryObj<typeof meta> = { args: { label: 'Export', variant: 'secondary' } };
