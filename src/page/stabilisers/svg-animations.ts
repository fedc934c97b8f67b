import { queryAll } from '../dom/tree';
import type { Stabiliser } from './types';

const ended = new WeakSet<Element>();

function finalValue(animation: Element): string | undefined {
  const value =
    animation
      .getAttribute('values')
      ?.split(';')
      .filter((part) => part.trim())
      .at(-1) ?? animation.getAttribute('to');
  if (!value) return undefined;
  return animation.localName === 'animateTransform'
    ? `${animation.getAttribute('type') ?? 'translate'}(${value})`
    : value.trim();
}

/** The browser flag that stops GIFs also keeps SMIL from starting, so those that would end on a value are given it. */
export const svgAnimations: Stabiliser = {
  apply() {
    for (const animation of queryAll<SVGAnimationElement>('animate, animateTransform, set')) {
      const attribute = (name: string): string => animation.getAttribute(name) ?? '';
      const lasts = attribute('fill') === 'freeze' || (animation.localName === 'set' && !attribute('dur'));
      const endless = [attribute('repeatCount'), attribute('repeatDur')].includes('indefinite');
      const needsInput = /indefinite|click|mouse|focus/.test(attribute('begin'));
      const value = finalValue(animation);
      if (ended.has(animation) || !lasts || endless || needsInput || !value || !attribute('attributeName')) continue;
      ended.add(animation);
      animation.targetElement?.setAttribute(attribute('attributeName'), value);
    }
  },
};
