import React, { type ReactElement } from 'react';

interface ButtonProps {
  label: string;
  variant?: 'primary' | 'secondary';
  size?: 'md' | 'sm';
  disabled?: boolean;
}

export const Button = ({ label, variant, size, disabled }: ButtonProps): ReactElement => (
  <button type="button" className="button" data-variant={variant} data-size={size} disabled={disabled}>
    {label}
  </button>
);

export const Badge = ({ paid }: { paid: boolean }): ReactElement => (
  <span className="badge" data-tone={paid ? 'success' : 'warning'}>
    {paid ? 'Paid' : 'Due'}
  </span>
);

export const Tag = ({ label, size }: { label: string; size: 'sm' | 'lg' }): ReactElement => (
  <span className="tag" data-size={size}>
    {label}
  </span>
);

const ICONS = { trend: 'M2 15l5-5 4 4 7-8M13 6h5v5', clock: 'M10 2a8 8 0 1 0 0 16 8 8 0 0 0 0-16M10 6v4l3 2' };

export const IconTile = ({ icon }: { icon: keyof typeof ICONS }): ReactElement => (
  <div className="icon-tile">
    <svg width="20" height="20" aria-hidden>
      <path
        d={ICONS[icon]}
        fill="none"
        stroke="currentColor"
        strokeWidth="2"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  </div>
);

export const StatCard = ({
  icon,
  label,
  value,
}: {
  icon: keyof typeof ICONS;
  label: string;
  value: string;
}): ReactElement => (
  <div className="stat">
    <IconTile icon={icon} />
    <div>
      <div className="stat-label">{label}</div>
      <div className="stat-value">{value}</div>
    </div>
  </div>
);

export const InvoiceRow = ({
  title,
  date,
  amount,
  paid,
}: {
  title: string;
  date: string;
  amount: string;
  paid: boolean;
}): ReactElement => (
  <div className="invoice">
    <div className="invoice-title">
      <div>{title}</div>
      <div className="invoice-date">{date}</div>
    </div>
    <span className="invoice-amount">{amount}</span>
    <Badge paid={paid} />
  </div>
);

export const Billing = (): ReactElement => (
  <main className="billing">
    <header className="billing-head">
      <h1>Billing</h1>
      <Button label="New invoice" />
    </header>
    <div className="billing-stats">
      <StatCard icon="trend" label="Revenue" value="$24,800" />
      <StatCard icon="clock" label="Outstanding" value="$1,150" />
    </div>
    <InvoiceRow title="Invoice 1042" date="12 March" amount="$3,200" paid />
    <InvoiceRow title="Invoice 1043" date="26 March" amount="$1,150" paid={false} />
  </main>
);

const FIELDS = [
  'Company',
  'Contact',
  'Email',
  'Phone',
  'Street',
  'City',
  'Postcode',
  'Country',
  'Tax number',
  'Reference',
];

export const Settings = (): ReactElement => (
  <div className="settings">
    <nav className="settings-nav">
      {['Overview', 'Invoices', 'Customers', 'Products', 'Reports', 'Team', 'Settings', 'Help'].map((name) => (
        <span key={name} className="settings-link" data-name={name}>
          {name}
        </span>
      ))}
    </nav>
    <div className="settings-form">
      {FIELDS.map((name) => (
        <div key={name} className="settings-field">
          <span className="settings-label">{name}</span>
          <div className="settings-value" data-name={name}>
            Not set
          </div>
        </div>
      ))}
    </div>
  </div>
);
