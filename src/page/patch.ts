import type { Override } from '../model/shape';
import { force, override, overridePlaceholder } from './dom/override';
import { lastMeasured } from './measure';
import { pseudosOf } from './measure/pseudos';
import { subtree, type Part } from './measure/scene';

/** Stands for whichever styles give an icon its one colour. */
const ICON_COLOUR = 'icon-color';
/** What an element's children take from it. */
const INHERITED = /^(color|font-.*|letter-spacing|line-height|text-transform)$/;
/** What may be drawn in an element's own `color`. */
const CURRENT_COLOUR = [
  'border-top-color',
  'border-right-color',
  'border-bottom-color',
  'border-left-color',
  'outline-color',
  'background-color',
  'box-shadow',
];

interface Style {
  element: Element;
  pseudo?: string;
  property: string;
}

const read = ({ element, pseudo, property }: Style): string =>
  getComputedStyle(element, pseudo).getPropertyValue(property);

function iconStyles(part: Part, pseudo?: string): Style[] {
  const { element } = part;
  if (pseudo ?? !(element instanceof SVGElement))
    return [
      {
        element,
        pseudo,
        property: getComputedStyle(element, pseudo).maskImage === 'none' ? 'color' : 'background-color',
      },
    ];
  return subtree(part)
    .filter((path) => path.element instanceof SVGGeometryElement || path.element instanceof SVGUseElement)
    .flatMap((path) => ['fill', 'stroke'].map((property) => ({ element: path.element, property })))
    .filter((style) => read(style) !== 'none');
}

/** The styles that would follow a patch, and must not, or a difference in them would be undone unseen. */
function followersOf(part: Part, { pseudo, styles }: Override): Style[] {
  const inherited = pseudo ? [] : Object.keys(styles).filter((property) => INHERITED.test(property));
  if (!inherited.length) return [];
  const { element } = part;
  const heirs = [
    ...part.children.map((child) => ({ element: child.element })),
    ...pseudosOf(part).map(({ name }) => ({ element, pseudo: name })),
  ];
  return [
    ...heirs.flatMap((heir) => inherited.map((property) => ({ ...heir, property }))),
    ...(styles.color ? CURRENT_COLOUR.map((property) => ({ element, property })) : []),
  ];
}

function applyTo(part: Part, { pseudo, styles: { [ICON_COLOUR]: colour, ...styles } }: Override): (() => void)[] {
  // The body stands for the root too, where tokens are declared and refer to each other.
  const targets = part.parent ? [part.element] : [document.documentElement, part.element];
  // A placeholder's font is mostly its field's, whose height follows it, and its colour is its own.
  if (pseudo === '::placeholder') {
    const { color: _own, ...font } = styles;
    return [force(part.element, font), overridePlaceholder(part.element, styles)];
  }
  const own = targets.map((target) => force(target, styles, pseudo));
  if (!colour) return own;
  return [
    ...own,
    ...iconStyles(part, pseudo).map((style) => force(style.element, { [style.property]: colour }, style.pseudo)),
  ];
}

/** Gives each element its styles, and no other. Returns the undos. */
export function applyPatches(overrides: Override[]): (() => void)[] {
  const { listed } = lastMeasured();
  const patches = overrides.flatMap((patch) => {
    const part = listed[patch.element];
    return part ? [{ part, patch }] : [];
  });
  const held = patches
    .flatMap(({ part, patch }) => followersOf(part, patch))
    .map((style) => ({ ...style, value: read(style) }));
  return [
    ...held.map(({ element, pseudo, property, value }) => override(element, { [property]: value }, pseudo)),
    ...patches.flatMap(({ part, patch }) => applyTo(part, patch)),
  ];
}

/** The values that the page has for the properties of each override. */
export const valuesOf = (overrides: Override[]): Record<string, string>[] =>
  overrides.map(({ element, pseudo, styles }) => {
    const part = lastMeasured().listed[element];
    const valueOf = (property: string): string => {
      const own =
        part && (property === ICON_COLOUR ? iconStyles(part, pseudo) : [{ element: part.element, pseudo, property }]);
      return [...new Set(own?.map(read))].join();
    };
    return Object.fromEntries(Object.keys(styles).map((property) => [property, valueOf(property)]));
  });
