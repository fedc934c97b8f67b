import type { Change } from '../../model/change';
import type { Box } from '../../model/geometry';
import type { Rulings } from '../../model/known';
import type { Layer } from '../../model/layer';
import type { Shape } from '../../model/shape';
import type { Answer, Differs } from './values';

export type PairedShape = Pick<Shape, 'element' | 'pseudo' | 'box'>;

/** A difference that a layer proposes. `shape` is its counterpart, and `region` is on the page. */
export interface LayerChange
  extends
    Pick<Change, 'kind' | 'region'>,
    Partial<Pick<Change, 'property' | 'from' | 'to' | 'offset' | 'label' | 'look'>>,
    Pick<Differs, 'isSubtle'> {
  layer?: Layer;
  shape?: Pick<Shape, 'element' | 'pseudo'>;
  /** The styles that give the counterpart the design's value. */
  undo?: Record<string, string>;
  /** Where other layers lie over it, on the page. */
  covers?: Box[];
  /** It was inferred from a gap, so it holds only if its patch closes that gap. */
  isInferred?: boolean;
}

/** Names a proposal from one trial to the next. It leaves out the page's value, which a patch may change to a third. */
export const keyOfChange = ({ kind, shape, property, from, offset, layer }: LayerChange): string =>
  JSON.stringify([kind, shape?.element, shape?.pseudo, property, from, offset, shape ? '' : layer?.box]);

/** What the rules have said of the layers, without what has been ruled out. */
export class Proposals {
  readonly changes: LayerChange[] = [];
  /** For each layer that was left to the pixels, wholly or in part, what was. */
  readonly unmeasured = new Map<Layer, string>();

  /** Each layer with a counterpart, for the bound values that can be asked about. */
  readonly pairs: { layer: Layer; shape: PairedShape }[] = [];

  constructor(private readonly rulings: Rulings) {}

  /** Returns whether every answer was "the same". */
  add(layer: Layer, shape: PairedShape, ...answers: Answer[]): boolean {
    if (layer.bound ?? layer.runs) this.pairs.push({ layer, shape });
    const agreed = answers.map((given) => {
      const isOfColour = given && 'property' in given && /#\w{6}/.test(given.from);
      const answer =
        isOfColour && layer.hasUnknownColour ? { unmeasured: 'its colour, whose variable is not known' } : given;
      if (answer && 'property' in answer) return this.propose(changeFrom(layer, shape, answer));
      if (answer) this.unmeasured.set(layer, answer.unmeasured);
      return !answer;
    });
    return agreed.every(Boolean);
  }

  /** Returns whether a trial has shown it to be the same paint. */
  propose(change: LayerChange): boolean {
    const ruling = this.rulings[keyOfChange(change)];
    if (!ruling) this.changes.push(change);
    else if (ruling === 'refuted' && change.layer)
      this.unmeasured.set(change.layer, 'the page paints it in another way than its values say');
    return ruling === 'same';
  }
}

export function changeFrom(layer: Layer, shape: PairedShape, answer: Differs): LayerChange {
  const { property, from, undo: styles = { [property]: from }, ...rest } = answer;
  const undo = styles ?? undefined;
  const base = { ...rest, layer, shape, from, region: shape.box };
  if (property === 'text') return { ...base, kind: 'text' };
  return property === 'size' ? { ...base, kind: 'size', undo } : { ...base, kind: 'style', property, undo };
}
