import type { Meta, StoryObj } from '@storybook/react-vite';
import type { DesignGateParameters } from '../../addon';
import { StatCard } from './components';

const designGate: DesignGateParameters = {
  level: 'molecule',
  builtFrom: ['atoms-icon-tile--trend'],
  modes: { light: { theme: 'light' }, dark: { theme: 'dark' } },
};

const meta = { title: 'Molecules/Stat card', component: StatCard, parameters: { designGate } } satisfies Meta<
  typeof StatCard
>;
export default meta;

export const Revenue: StoryObj<typeof meta> = { args: { icon: 'trend', label: 'Revenue', value: '$24,800' } };
