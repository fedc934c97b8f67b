import React, { type ComponentProps, type CSSProperties, type HTMLAttributes, type ReactElement } from 'react';
import { Button, ToggleButton } from 'storybook/internal/components';
import { useTheme, type StorybookTheme } from 'storybook/theming';
import type { ControlProps } from '../viewer/Viewer';
import reviewCss from '../review/review.css?inline';
import viewerCss from '../viewer/viewer.css?inline';
import panelCss from './panel.css?inline';

/** Storybook's status colours are made for icons and fills; as text they need more contrast. */
const TEXT_TONES = {
  light: { positive: '#256b10', negative: '#b42318', warning: '#8a4b00', accent: '#0559b8' },
  dark: { positive: '#86ce64', negative: '#ff8f7a', warning: '#ebb747', accent: '#6cb2ff' },
};

/** The panel's root, which hands Storybook's theme to the style sheets. */
export function Themed({ children, ...attributes }: HTMLAttributes<HTMLDivElement>): ReactElement {
  const theme = useTheme() as StorybookTheme;
  const scheme = theme.base === 'dark' ? 'dark' : 'light';
  const colours = {
    ...TEXT_TONES[scheme],
    text: theme.color.defaultText,
    muted: String(theme.textMutedColor),
    background: theme.background.content,
    canvas: scheme === 'dark' ? '#131415' : '#eef1f5',
    border: theme.appBorderColor,
    mono: theme.typography.fonts.mono,
  };
  const variables = Object.fromEntries(
    Object.entries(colours).map(([name, value]) => [`--dg-${name}`, value]),
  ) as CSSProperties;
  return (
    <div
      {...attributes}
      className="dg-root dg-panel"
      style={{ ...variables, fontFamily: theme.typography.fonts.base, colorScheme: scheme }}
    >
      <style>{viewerCss + reviewCss + panelCss}</style>
      {children}
    </div>
  );
}

export function Control({ pressed, label, keys, ...rest }: ControlProps): ReactElement {
  const look = { ...rest, variant: 'ghost', padding: 'small' } as const;
  // Before Storybook 10 there is only the plain button.
  if (!ToggleButton)
    return <Button {...look} active={pressed} aria-pressed={pressed} aria-label={label} title={label} />;
  const shared = {
    ...look,
    ariaLabel: label ?? false,
    shortcut: keys ? [keys] : undefined,
  } satisfies ComponentProps<typeof Button>;
  return pressed === undefined ? <Button {...shared} /> : <ToggleButton {...shared} pressed={pressed} />;
}
