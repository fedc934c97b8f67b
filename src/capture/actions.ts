import type { Locator } from 'playwright';
import type { Tab } from '../browser/tab';
import { firstLine, GateError, messageOf } from '../model/errors';
import type { Action } from '../model/parameters';
import { RenderFault } from './fault';
import { settle, type Patience } from './settle';

export type Input = Action | { type: 'fill'; selector: string; value: string };

async function perform(tab: Tab, input: Input, target: Locator | undefined, timeout: number): Promise<void> {
  if (input.type === 'press') return target ? target.press(input.key, { timeout }) : tab.page.keyboard.press(input.key);
  if (input.type === 'fill') return target?.fill(input.value, { timeout });
  if (input.type === 'wait-for-selector') return target?.waitFor({ timeout });
  return target?.[input.type]({ timeout });
}

export async function act(tab: Tab, inputs: Input[], patience: Patience): Promise<void> {
  for (const input of inputs) {
    const target = input.selector
      ? tab.page.locator(`css=${input.selector}`).filter({ visible: true }).first()
      : undefined;
    try {
      // What is not there after settling can only be waiting for a long timer.
      await (target && !(await target.count()) ? tab.call('resumeTime') : tab.call('beforeInput'));
      await perform(tab, input, target, patience.timeout);
    } catch (cause) {
      if (!tab.alive) throw cause;
      if (/parsing css selector|not a valid selector/.test(messageOf(cause)))
        throw new GateError('bad-selector', `"${input.selector}" is not a CSS selector. Mend it.`);
      const why = messageOf(cause).includes('intercepts pointer events')
        ? 'another element covers it'
        : /Timeout/.test(firstLine(cause))
          ? 'no such element became visible and enabled'
          : 'it does not take that input';
      // The cause is left out: Playwright's log quotes what was typed.
      throw new RenderFault(
        'action-failed',
        `could not ${input.type} "${input.selector}": ${why}. Mend the UI or the action.`,
      );
    }
    await settle(tab, patience);
  }
}
