import { CheckIcon, PlayHollowIcon, UploadIcon } from '@storybook/icons';
import React, { useRef, type ReactElement } from 'react';
import { Button } from 'storybook/internal/components';
import { isDifference } from '../../src/model/codes';
import type { RungResult } from '../../src/model/verdict';
import { count } from '../../src/wording/words';
import { RESULT } from '../viewer/wording';
import type { SignChoice } from './types';

interface ActionsProps {
  rung?: RungResult;
  busy: boolean;
  /** How many results a withdrawal would reach, as the record of a cause has several. */
  withdrawn: number;
  onRun(all: boolean): void;
  onDecide(choice: SignChoice): void;
  onWithdraw(): void;
  onFiles(files: File[]): void;
}

export function Actions({ rung, busy, withdrawn, onRun, onDecide, onWithdraw, onFiles }: ActionsProps): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const code = rung?.code;
  const differs = !!rung && (isDifference(rung.code) || code === 'reference-mismatch');
  const hasDesign = rung?.reference?.kind === 'export';
  const button = { ariaLabel: false, disabled: busy } as const;
  const signing = { ...button, disabled: busy || rung?.stale };
  return (
    <div className="dg-actions">
      {differs && hasDesign && (
        <>
          <Button {...signing} onClick={() => onDecide('intended')}>
            Intended
          </Button>
          <Button {...signing} onClick={() => onDecide('todo')}>
            Fix later
          </Button>
        </>
      )}
      {rung?.renderValid && (differs || code === 'no-reference' || code === 'hint') && (
        <Button {...signing} variant={hasDesign || rung.stale ? 'outline' : 'solid'} onClick={() => onDecide('ids')}>
          <CheckIcon aria-hidden />
          {hasDesign ? 'Accept instead of design' : 'Accept'}
        </Button>
      )}
      {code === 'diverged' && (
        <Button {...button} onClick={onWithdraw}>
          {withdrawn > 1 ? `Withdraw in ${count(withdrawn, RESULT)}` : 'Withdraw'}
        </Button>
      )}
      <Button {...button} variant={rung && !rung.stale ? 'outline' : 'solid'} onClick={() => onRun(false)}>
        <PlayHollowIcon aria-hidden />
        Run story
      </Button>
      <Button {...button} onClick={() => onRun(true)}>
        Run all
      </Button>
      <Button {...button} onClick={() => picker.current?.click()}>
        <UploadIcon aria-hidden />
        Set design
      </Button>
      <input
        ref={picker}
        hidden
        type="file"
        multiple
        accept="image/png,.json,.zip"
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          target.value = '';
        }}
      />
    </div>
  );
}
