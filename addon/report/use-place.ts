import { useEffect, useLayoutEffect, useRef, useState } from 'react';

/** Where the reader is in the report. */
export type Place = Partial<Record<'rung' | 'filter' | 'view' | 'search' | 'review', string>>;

const read = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const linkTo = (place: Place): string =>
  `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

/** Browsers refuse a page that changes its address as often as a held key repeats. */
const ADDRESS_DELAY = 120;

/** Keeps the place in the address, so that it can be shared and outlasts a reload. Back returns from a rung or the review. */
export function usePlace(): [Place, (change: Place) => void] {
  const [place, setPlace] = useState(read);
  const writtenAt = useRef(0);
  useEffect(() => {
    const follow = (): void => setPlace(read());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  useLayoutEffect(() => {
    const write = (): void => {
      const before = read();
      if (linkTo(before) === linkTo(place)) return;
      writtenAt.current = Date.now();
      const isMove = before.rung !== place.rung || before.review !== place.review;
      history[isMove ? 'pushState' : 'replaceState'](null, '', linkTo(place));
    };
    const wait = writtenAt.current + ADDRESS_DELAY - Date.now();
    if (wait <= 0) return write();
    const timer = setTimeout(write, wait);
    return () => clearTimeout(timer);
  }, [place]);
  return [place, (change) => setPlace((last) => ({ ...last, ...change }))];
}
