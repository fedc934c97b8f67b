import type { Meta, StoryObj } from '@storybook/react-vite';
import { Settings } from './components';

const meta = {
  title: 'Screens/Settings',
  component: Settings,
  parameters: { layout: 'padded', designGate: { level: 'screen' } },
} satisfies Meta<typeof Settings>;
export default meta;

export const Form: StoryObj<typeof meta> = {};
