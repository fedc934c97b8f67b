import React, { useState, type ReactElement } from 'react';
import { Button } from 'storybook/internal/components';
import type { SignChoice } from './types';

const PROMPTS = {
  ids: { label: 'Why is this capture right?', submit: 'Accept as baseline' },
  intended: { label: 'Why may it differ from the design?', submit: 'Record as intended' },
  todo: { label: 'Why is it left for later?', submit: 'Record as drift to fix' },
};

interface ReasonFormProps {
  rungId: string;
  choice: SignChoice;
  isAgainstBase: boolean;
  /** Resolves to whether it was saved. */
  onSubmit(reason: string): Promise<boolean>;
  onClose(): void;
}

/** A reason is kept until it is saved or given up, through a reload too. */
export function ReasonForm({ rungId, choice, isAgainstBase, onSubmit, onClose }: ReasonFormProps): ReactElement {
  const draft = `design-gate reason ${rungId}`;
  const [reason, setReason] = useState(() => sessionStorage.getItem(draft) ?? '');
  const [saving, setSaving] = useState(false);
  const close = (): void => {
    sessionStorage.removeItem(draft);
    onClose();
  };
  return (
    <form
      className="dg-banner dg-reason"
      onKeyDown={({ key }) => key === 'Escape' && close()}
      onSubmit={(event) => {
        event.preventDefault();
        if (saving || !reason.trim()) return;
        setSaving(true);
        void onSubmit(reason).then((saved) => (saved ? close() : setSaving(false)));
      }}
    >
      <label>
        {PROMPTS[choice].label}
        <input
          autoFocus
          required
          maxLength={2000}
          value={reason}
          placeholder="Saved with your name and the date"
          dir="auto"
          onChange={({ target }) => {
            setReason(target.value);
            sessionStorage.setItem(draft, target.value);
          }}
        />
      </label>
      <Button ariaLabel={false} variant="solid" type="submit" disabled={saving || !reason.trim()}>
        {isAgainstBase ? 'Accept the change' : PROMPTS[choice].submit}
      </Button>
      <Button ariaLabel={false} type="button" onClick={close}>
        Cancel
      </Button>
    </form>
  );
}
