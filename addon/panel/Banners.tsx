import React, { useState, type CSSProperties, type ReactElement, type ReactNode } from 'react';
import { Button } from 'storybook/internal/components';
import type { Activity } from '../../src/model/panel';
import type { Decision } from '../../src/model/stored';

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
    <p>{text}</p>
    {children}
  </div>
);

export const describeActivity = ({ story, done, total }: NonNullable<Activity>): string =>
  story ? 'Capturing the story…' : total ? `Captured ${done} of ${total} stories…` : 'Starting the browser…';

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

const PROMPTS = {
  accept: { label: 'Why is this capture right?', submit: 'Accept as baseline' },
  diverge: { label: 'Why may it differ from the design?', submit: 'Record divergence' },
};

export function ReasonForm({
  decision,
  onSubmit,
  onCancel,
}: {
  decision: Decision;
  onSubmit(reason: string): void;
  onCancel(): void;
}): ReactElement {
  const [reason, setReason] = useState('');
  return (
    <form
      className="dg-banner"
      onKeyDown={({ key }) => key === 'Escape' && onCancel()}
      onSubmit={(event) => {
        event.preventDefault();
        if (reason.trim()) onSubmit(reason);
      }}
    >
      <label>
        {PROMPTS[decision].label}
        <input
          autoFocus
          required
          maxLength={2000}
          value={reason}
          placeholder="Saved with your name and the date"
          onChange={({ target }) => setReason(target.value)}
        />
      </label>
      <Button ariaLabel={false} variant="solid" type="submit" disabled={!reason.trim()}>
        {PROMPTS[decision].submit}
      </Button>
      <Button ariaLabel={false} type="button" onClick={onCancel}>
        Cancel
      </Button>
    </form>
  );
}
