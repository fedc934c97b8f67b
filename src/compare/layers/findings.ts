import type { Change } from '../../model/change';
import type { Layer } from '../../model/layer';
import type { Shape } from '../../model/shape';
import type { Answer, Differs } from './values';

export type Counterpart = Pick<Shape, 'element' | 'pseudo' | 'box'>;

/** A difference from a layer. `shape` is its counterpart, and `region` is on the page. */
export interface LayerChange
  extends Pick<Change, 'kind' | 'region'>, Partial<Pick<Change, 'property' | 'from' | 'to' | 'offset' | 'label'>> {
  layer?: Layer;
  shape?: Pick<Shape, 'element' | 'pseudo'>;
  /** The styles that give the counterpart the design's value. */
  undo?: Record<string, string>;
  /** The pixels could not miss it, so it is none if they agree. */
  isPlain?: boolean;
}

/** What the rules have said of the layers. */
export class Findings {
  readonly changes: LayerChange[] = [];
  /** For each layer that was left to the pixels, wholly or in part, what was. */
  readonly unmeasured = new Map<Layer, string>();

  /** Each layer with a counterpart, for the bound values that can be asked about. */
  readonly pairs: { layer: Layer; shape: Counterpart }[] = [];

  /** Returns whether every answer was "the same". */
  add(layer: Layer, shape: Counterpart, ...answers: Answer[]): boolean {
    if (layer.bound ?? layer.runs) this.pairs.push({ layer, shape });
    for (const given of answers) {
      const isOfColour = given && 'property' in given && /#\w{6}/.test(given.from);
      const answer =
        isOfColour && layer.hasUnknownColour ? { unmeasured: 'its colour, whose variable is not known' } : given;
      if (answer && 'unmeasured' in answer) this.unmeasured.set(layer, answer.unmeasured);
      else if (answer) this.changes.push(changeFrom(layer, shape, answer));
    }
    return answers.every((answer) => !answer);
  }
}

export function changeFrom(layer: Layer, shape: Counterpart, answer: Differs): LayerChange {
  const { property, from, undo = { [property]: from }, ...rest } = answer;
  const base = { ...rest, layer, shape, from, region: shape.box };
  if (property === 'text') return { ...base, kind: 'text' };
  return property === 'size' ? { ...base, kind: 'size', undo } : { ...base, kind: 'style', property, undo };
}
