import React, { type ReactElement, type ReactNode } from 'react';

export const Section = ({ title, children }: { title: string; children: ReactNode }): ReactElement => (
  <div className="dg-section" role="group" aria-label={title}>
    <p className="dg-heading">{title}</p>
    {children}
  </div>
);
