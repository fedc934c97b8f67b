import React, { type ReactElement, type ReactNode } from 'react';

/** A verdict may come from anywhere, so only Figma's own addresses become links. */
export const FigmaLink = ({ url = '', children }: { url?: string; children: ReactNode }): ReactElement =>
  /^https:\/\/([\w-]+\.)*figma\.com\//.test(url) ? (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <>{children}</>
  );
