import React, { type ReactElement, type ReactNode } from 'react';

export const Section = ({ title, children }: { title: string; children: ReactNode }): ReactElement => (
  <div className="dg-section" role="group" aria-label={title}>
    <p className="dg-heading">{title}</p>
    {children}
  </div>
);

/** Shows each hex colour in a text beside its swatch. */
export const WithSwatches = ({ text }: { text: string }): ReactElement => (
  <>
    {text.split(/(#[\da-f]{6}(?:[\da-f]{2})?\b)/).map((part, at) =>
      at % 2 ? (
        <span key={at} className="dg-colour">
          <i className="dg-swatch" style={{ background: part }} />
          {part}
        </span>
      ) : (
        part
      ),
    )}
  </>
);
