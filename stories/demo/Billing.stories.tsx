import type { Meta, StoryObj } from '@storybook/react-vite';
import { Billing } from './components';

const builtFrom = ['atoms-button--primary', 'molecules-stat-card--revenue', 'molecules-invoice-row--paid'];

const meta = {
  title: 'Screens/Billing',
  component: Billing,
  parameters: { designGate: { level: 'screen', builtFrom } },
} satisfies Meta<typeof Billing>;
export default meta;

export const Overview: StoryObj<typeof meta> = {};
