import type { Locator } from 'playwright';
import { firstLine, messageOf } from '../model/errors';
import type { Action } from '../model/parameters';
import { actionFailed, badActionSelector } from '../wording/errors/capture';
import type { Tab } from './browser/tab';
import { settle, type SettleOptions } from './settle';

export type Input = Action | { type: 'fill'; selector: string; value: string };

async function focusByKeyboard(tab: Tab): Promise<void> {
  await tab.useKeyboard();
  await tab.call('focusControl');
}

async function perform(tab: Tab, input: Input, target: Locator | undefined, timeout: number): Promise<void> {
  if (input.type === 'press') return target ? target.press(input.key, { timeout }) : tab.page.keyboard.press(input.key);
  if (input.type === 'fill') return target?.fill(input.value, { timeout });
  if (input.type === 'wait-for-selector') return target?.waitFor({ timeout });
  if (input.type === 'click') return target?.click({ timeout });
  if (input.type === 'focus') return target ? target.focus({ timeout }) : focusByKeyboard(tab);
  const point = target ? undefined : await tab.call('pointOnControl');
  await (point ? tab.page.mouse.move(point.x, point.y) : target?.hover({ timeout }));
  if (input.type === 'hold') await tab.holdPointer();
}

export async function act(tab: Tab, inputs: Input[], options: SettleOptions): Promise<void> {
  for (const input of inputs) {
    const target = input.selector
      ? tab.page.locator(`css=${input.selector}`).filter({ visible: true }).first()
      : undefined;
    try {
      // What is not there after settling can only be waiting for a long timer.
      await (target && !(await target.count()) ? tab.call('resumeTime') : tab.call('beforeInput'));
      tab.pointerParked = false;
      await perform(tab, input, target, options.timeout);
    } catch (cause) {
      if (!tab.alive) throw cause;
      if (/parsing css selector|not a valid selector/.test(messageOf(cause))) throw badActionSelector(input.selector);
      const why = messageOf(cause).includes('intercepts pointer events')
        ? 'covered'
        : /Timeout/.test(firstLine(cause))
          ? 'absent'
          : 'refused';
      // The cause is left out: Playwright's log quotes what was typed.
      throw actionFailed(input.type, input.selector, why);
    }
    await settle(tab, options);
  }
}
