import { queryAll } from '../dom/tree';
import type { Stabiliser } from './types';

const placed = new WeakSet<Element>();

/** The first value of an endless animation, or the last of one that keeps it. */
function restingValue(animation: Element): string | undefined {
  const attribute = (name: string): string => animation.getAttribute(name) ?? '';
  if (/indefinite|click|mouse|focus/.test(attribute('begin'))) return undefined;
  const values = attribute('values')
    .split(';')
    .map((value) => value.trim())
    .filter(Boolean);
  const endless = [attribute('repeatCount'), attribute('repeatDur')].includes('indefinite');
  const lasts = attribute('fill') === 'freeze' || (animation.localName === 'set' && !attribute('dur'));
  const value = endless ? (values[0] ?? attribute('from')) : lasts && (values.at(-1) ?? attribute('to'));
  if (!value || attribute('additive') === 'sum') return undefined;
  return animation.localName === 'animateTransform' ? `${attribute('type') || 'translate'}(${value})` : value;
}

/** The browser flag that stops GIFs also keeps SMIL from starting, so each animation is given its resting value. */
export const svgAnimations: Stabiliser = {
  apply() {
    for (const animation of queryAll<SVGAnimationElement>('animate, animateTransform, set')) {
      if (placed.has(animation)) continue;
      placed.add(animation);
      const [name, value] = [animation.getAttribute('attributeName'), restingValue(animation)];
      if (name && value) animation.targetElement?.setAttribute(name, value);
    }
  },
};
