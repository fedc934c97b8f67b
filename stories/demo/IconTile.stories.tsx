import type { Meta, StoryObj } from '@storybook/react-vite';
import { IconTile } from './components';

const meta = {
  title: 'Atoms/Icon tile',
  component: IconTile,
  parameters: { designGate: { level: 'atom', kind: 'opaque' } },
} satisfies Meta<typeof IconTile>;
export default meta;

export const Trend: StoryObj<typeof meta> = { args: { icon: 'trend' } };
