import { area, bottom, formatSize, intersect, round } from '../../model/geometry';
import { groupBy } from '../../model/group';
import { describe } from '../dom/describe';
import { closest, contains } from '../dom/tree';
import { TOP_LAYER, visibleBox, type Part } from '../measure/scene';

const MIN_OVERLAP = 4;
const SAME_ROW = 6;
const UNEVEN = 3;
const FLOATING = `${TOP_LAYER}, [role=menu], [role=listbox], [role=dialog], [role=tooltip]`;

const isAdornment = (field: Part, other: Part): boolean =>
  field.element.matches('input, textarea, select, [role=combobox]') &&
  area(other.box) < area(field.box) / 2 &&
  area(intersect(field.box, other.box)) >= area(other.box) * 0.75;

/** A link that wraps has a box around both of its lines, which says nothing about where it is. */
const isOneBox = ({ element }: Part): boolean => element.getClientRects().length === 1;

export function overlappingControls(controls: Part[]): string[] {
  const sorted = controls
    .filter(isOneBox)
    .map((part) => ({ part, box: visibleBox(part) }))
    .sort((a, b) => a.box.y - b.box.y);
  const found: string[] = [];
  sorted.forEach(({ part, box }, index) => {
    for (let next = index + 1, other; (other = sorted[next]) && other.box.y < bottom(box); next++) {
      const shared = intersect(box, other.box);
      if (shared.width < MIN_OVERLAP || shared.height < MIN_OVERLAP) continue;
      const [a, b] = [part.element, other.part.element];
      if (contains(a, b) || contains(b, a) || isAdornment(part, other.part) || isAdornment(other.part, part)) continue;
      if (closest(a, FLOATING) === closest(b, FLOATING))
        found.push(`${describe(a)} and ${describe(b)} overlap by ${formatSize(shared)} px`);
    }
  });
  return found;
}

/** The box that lays a control out: slots and other boxless wrappers do not count, nor a host that only wraps it. */
function rowOf(part: Part): Part | undefined {
  const { parent } = part;
  const wrapsOnly =
    parent && (parent.style.display === 'contents' || (parent.element.shadowRoot && parent.children.length === 1));
  return wrapsOnly ? rowOf(parent) : parent;
}

export function unevenRows(controls: Part[], strict: boolean): string[] {
  // A tick box or a link in running text is not meant to be as tall as its neighbour.
  const boxed = controls.filter(
    ({ style, element }) =>
      style.display !== 'inline' && !element.matches('[type=checkbox], [type=radio], [type=range], textarea'),
  );
  const rows = groupBy(boxed, (part) => [rowOf(part)]);

  const middle = ({ box }: Part): number => box.y + box.height / 2;
  const isUneven = (a: Part, b: Part): boolean =>
    Math.abs(a.box.y - b.box.y) <= SAME_ROW &&
    Math.abs(a.box.height - b.box.height) > UNEVEN &&
    (strict || Math.abs(middle(a) - middle(b)) > 1);
  return [...rows.values()].flatMap((row) => {
    for (const [index, a] of row.entries()) {
      const b = row.slice(index + 1).find((other) => isUneven(a, other));
      if (b)
        return [
          `${describe(a.element)} is ${round(a.box.height)} px tall and ${describe(b.element)} beside it is ${round(b.box.height)} px`,
        ];
    }
    return [];
  });
}
