import type { Meta, StoryObj } from '@storybook/react-vite';
import { Badge } from './components';

const meta = {
  title: 'Atoms/Badge',
  component: Badge,
  parameters: { designGate: { level: 'atom', kind: 'text' } },
} satisfies Meta<typeof Badge>;
export default meta;

export const Paid: StoryObj<typeof meta> = { args: { paid: true } };
export const Due: StoryObj<typeof meta> = { args: { paid: false } };
