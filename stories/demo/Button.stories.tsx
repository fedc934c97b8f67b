import type { Meta, StoryObj } from '@storybook/react-vite';
import type { DesignGateParameters } from '../../addon';
import { Button } from './components';

const meta = { title: 'Atoms/Button', component: Button, parameters: { designGate: { level: 'atom' } } } satisfies Meta<
  typeof Button
>;
export default meta;

export const Primary: StoryObj<typeof meta> = {
  args: { label: 'New invoice' },
  parameters: {
    designGate: { states: { hover: [{ type: 'hover', selector: '.button' }] } } satisfies DesignGateParameters,
  },
};

export const Secondary: StoryObj<typeof meta> = { args: { label: 'Export', variant: 'secondary' } };
