import React, { type CSSProperties, type ReactElement, type ReactNode } from 'react';
import { Button } from 'storybook/internal/components';
import type { Activity } from '../../src/model/panel';
import { UserText } from '../viewer/UserText';
import { takeBack, type Requests } from './use-requests';

interface BannerProps {
  tone?: 'accent' | 'positive' | 'negative' | 'warning';
  text: string;
  children?: ReactNode;
}

export const Banner = ({ tone = 'accent', text, children }: BannerProps): ReactElement => (
  <div
    className="dg-banner"
    role={tone === 'negative' ? 'alert' : 'status'}
    style={{ '--dg-tone': `var(--dg-${tone})` } as CSSProperties}
  >
    <p>
      <UserText text={text} />
    </p>
    {children}
  </div>
);

export const describeActivity = ({ story, step, done, total }: NonNullable<Activity>): string =>
  step
    ? `${step}…`
    : story
      ? 'Capturing the story…'
      : total
        ? `Captured ${done} of ${total} stories…`
        : 'Starting the browser…';

export const Running = ({
  activity,
  onCancel,
}: {
  activity: NonNullable<Activity>;
  onCancel(): void;
}): ReactElement => (
  <Banner text={describeActivity(activity)}>
    <progress
      aria-label="Progress"
      value={activity.total > 1 ? activity.done : undefined}
      max={activity.total || undefined}
    />
    <Button ariaLabel={false} onClick={onCancel}>
      Cancel
    </Button>
  </Banner>
);

/** What is under way, or what came of the last request. */
export function RequestBanner({ notice, sending, ask }: Requests): ReactElement | null {
  if (sending)
    return (
      <Banner text={sending}>
        <progress aria-label={sending} />
      </Banner>
    );
  if (!notice) return null;
  const { tone, text, undo } = notice;
  return (
    <Banner tone={tone} text={text}>
      {undo && (
        <Button ariaLabel={false} onClick={() => takeBack(ask, undo)}>
          Undo {undo.what}
        </Button>
      )}
    </Banner>
  );
}
