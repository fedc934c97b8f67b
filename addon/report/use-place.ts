import { useEffect, useState } from 'react';

/** Where the reader is in the report. */
export type Place = Partial<Record<'rung' | 'filter' | 'view' | 'search' | 'review', string>>;

const read = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const linkTo = (place: Place): string =>
  `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

/** Browsers refuse a page that changes its address as often as a held key repeats. */
const ADDRESS_DELAY = 50;

/** Keeps the place in the address, so that it can be shared and outlasts a reload. */
export function usePlace(): [Place, (change: Place) => void] {
  const [place, setPlace] = useState(read);
  useEffect(() => {
    const follow = (): void => setPlace(read());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => history.replaceState(null, '', linkTo(place)), ADDRESS_DELAY);
    return () => clearTimeout(timer);
  }, [place]);
  return [place, (change) => setPlace((last) => ({ ...last, ...change }))];
}
