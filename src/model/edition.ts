/**
 * A baseline is always captured by the edition that made it. The second lays a page out on a real screen of its scale,
 * gives a component that a grid centres its width, and takes in its place, scrollbars, iframes and spinners.
 */
export const EDITION = 2;
