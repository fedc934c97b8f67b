import type { Size } from '../../model/geometry';
import { slopeAt } from '../../model/gradient';
import type { Gradient } from '../../model/shape';
import { COLOUR_FUNCTION, hexOf } from './colours';

function degreesOf(direction: string, { width, height }: Size): number {
  if (!direction.includes('to ')) return Number(/-?[\d.]+(?=deg)/.exec(direction)?.[0] ?? 180);
  const [x, y] = [
    Number(direction.includes('right')) - Number(direction.includes('left')),
    Number(direction.includes('top')) - Number(direction.includes('bottom')),
  ];
  // Towards a corner, the line of the middle colour runs through the other two.
  return (Math.atan2(x * height, y * width) * 180) / Math.PI;
}

/** A stop with no place lies evenly between its neighbours. */
function spread(places: (number | undefined)[]): number[] {
  const known = places.map((place, at) => place ?? (at === 0 ? 0 : at === places.length - 1 ? 1 : undefined));
  let last = -Infinity;
  return known.map((place, at) => {
    const next = known.findIndex((other, index) => index > at && other !== undefined);
    return (last = Math.max(last, place ?? last + ((known[next] ?? 1) - last) / (next - at + 1)));
  });
}

/** The background, if it is one linear gradient that fills the box. The value is a computed one, so it has one form. */
export function gradientOf(style: CSSStyleDeclaration, size: Size): Gradient | undefined {
  const inside = /^linear-gradient\(([^()]*)\)(, none)?$/.exec(style.backgroundImage.replace(COLOUR_FUNCTION, hexOf));
  if (!inside?.[1] || !/^(auto|cover|100% 100%)(,|$)/.test(style.backgroundSize)) return undefined;
  const parts = inside[1].split(', ');
  const direction = parts[0]?.startsWith('#') ? '' : (parts.shift() ?? '');
  if (parts.some((part) => !part.startsWith('#'))) return undefined;
  const { slope, length } = slopeAt(degreesOf(direction, size), size);
  const stops = parts.map((part) => part.split(' '));
  const places = spread(
    stops.map(([, place]) => (place ? parseFloat(place) / (place.endsWith('%') ? 100 : length) : undefined)),
  );
  return { slope, stops: stops.map(([colour = ''], at) => ({ colour, at: places[at] ?? 0 })) };
}
