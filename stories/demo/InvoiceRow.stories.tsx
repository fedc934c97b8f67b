import type { Meta, StoryObj } from '@storybook/react-vite';
import { InvoiceRow } from './components';

// A block component: it is laid out in the width of its export.
const meta = {
  title: 'Molecules/Invoice row',
  component: InvoiceRow,
  parameters: { layout: 'padded', designGate: { level: 'molecule', builtFrom: ['atoms-badge--paid'] } },
} satisfies Meta<typeof InvoiceRow>;
export default meta;

export const Paid: StoryObj<typeof meta> = {
  args: { title: 'Invoice 1042', date: '12 March', amount: '$3,200', paid: true },
};
