import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../src/model/errors';
import type { DropOutcome, PanelRequest } from '../../src/model/panel';
import { tally } from '../../src/report/tally';
import { sentence } from '../viewer/wording';
import type { PanelProps } from './types';
import { allRungs } from './types';

/** A way back. `what` names the write, as in "the accept of Button: Primary". */
export interface Undo {
  request: Omit<Extract<PanelRequest, { type: 'undo' }>, 'type'>;
  what: string;
}

/** What to tell the user about their last request. */
export interface Notice {
  tone: 'positive' | 'negative' | 'warning';
  text: string;
  undo?: Undo;
}

export interface Requests {
  notice?: Notice;
  /** The write that is under way. */
  sending?: string;
  /** Resolves to whether it was done. */
  ask(request: PanelRequest | Promise<PanelRequest>, options?: AskOptions): Promise<boolean>;
}

interface AskOptions {
  /** What to show meanwhile. No other request is sent until this one is answered. */
  sending?: string;
  done?(dropped: DropOutcome | undefined): Notice;
}

export const SAVING = { sending: 'Saving…' };

export const takeBack = (ask: Requests['ask'], { request, what }: Undo): void =>
  void ask(
    { type: 'undo', ...request },
    { sending: 'Undoing…', done: () => ({ tone: 'positive', text: `Took back ${what}.` }) },
  );

/** Sends the panel's requests. A notice lasts until the results, or what the server is doing, change again. */
export function useRequests({ send, results, activity }: Pick<PanelProps, 'send' | 'results' | 'activity'>): Requests {
  const [notice, setNotice] = useState<Notice>();
  const [sending, setSending] = useState<string>();
  const isWriting = useRef(false);
  const generatedAt = results.state === 'ready' && results.verdict.generatedAt;
  useEffect(() => setNotice(undefined), [generatedAt, tally(allRungs(results)).stale, !!activity]);

  const ask: Requests['ask'] = async (request, { sending: label, done } = {}) => {
    // The second half of a double click.
    if (isWriting.current) return false;
    isWriting.current = !!label;
    setNotice(undefined);
    setSending(label);
    try {
      const dropped = await send?.(await request);
      setNotice(done?.(dropped));
      return true;
    } catch (error) {
      setNotice({ tone: 'negative', text: sentence(messageOf(error)) });
      return false;
    } finally {
      isWriting.current = false;
      setSending(undefined);
    }
  };
  return { notice, sending: activity ? undefined : sending, ask };
}
