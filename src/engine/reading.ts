import type { SoundCapture } from '../capture/capturer';
import type { Comparison } from '../compare/compare';
import type { Survey } from '../compare/export/survey';
import type { LayerResult } from '../compare/layers/compare-layers';
import type { Pixels } from '../image/pixels';
import type { Config } from '../model/config';
import type { Measured, Witnessed } from '../model/decision';
import type { Rung } from '../model/rung';

export interface Subject extends Omit<SoundCapture, 'png'> {
  /** A trial's capture is never encoded. */
  png?: Buffer;
  rung: Rung;
  pixels: Pixels;
}

/** What a comparison of a capture with its reference proposes. */
export interface Reading {
  measured: Measured;
  comparison: Comparison;
  survey?: Survey;
  layers?: LayerResult;
  /** The reference as it was compared, if that is not the file itself. */
  flattened?: Pixels;
}

export const seenInPixels = ({ regions }: Comparison, config: Config): Witnessed[] =>
  config.regions ? regions.map((region) => ({ kind: 'pixels', region, witness: 'pixels' })) : [];
