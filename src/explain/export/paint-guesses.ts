import type { Deviation } from '../../compare/export/deviations';
import type { Survey } from '../../compare/export/survey';
import { toHex } from '../../model/colour';
import { mainRecolouring } from '../infer';
import { fillGuesses, opacityGuesses, radiusGuesses, regionGuesses, ringGuesses, strokeGuesses } from './box-guesses';
import { onPage, type Context, type Guess } from './guess';
import { iconColourGuesses, pictureGuesses } from './icon-guesses';
import { linesLike, textGuesses } from './text-guesses';

/** The values that could give the page the design's paint, the likeliest first. */
export function paintGuesses(context: Context, survey: Survey, deviation: Deviation): Guess[] {
  const { deviations, scale, aligned, built } = survey;
  switch (deviation.kind) {
    case 'gap':
      return [];
    case 'text':
      return [
        ...opacityGuesses(context, deviation.located.shape, deviations),
        ...textGuesses(context, linesLike(deviation, deviations), scale),
      ];
    case 'corners':
      return radiusGuesses(context, deviation, deviations);
    case 'stroke':
      return strokeGuesses(context, deviation, deviations, scale);
    case 'shadow':
      return regionGuesses(context, deviation.located.shape.box);
    case 'fill':
      return fillGuesses(context, deviation, deviations);
    default: {
      const region = onPage(survey, deviation.region);
      const colour = mainRecolouring({ reference: aligned, candidate: built }, deviation.region)?.wanted;
      return [
        ...iconColourGuesses(context, survey, deviation.region),
        ...pictureGuesses(context, region),
        ...regionGuesses(context, region),
        ...(colour ? ringGuesses(context, region, toHex(colour)) : []),
      ];
    }
  }
}
