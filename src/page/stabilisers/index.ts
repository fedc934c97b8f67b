import { animations } from './animations';
import { backgroundWork } from './background-work';
import { caret } from './caret';
import { fonts } from './fonts';
import { frames } from './frames';
import { images } from './images';
import { observers } from './observers';
import { progressBars } from './progress-bars';
import { svgAnimations } from './svg-animations';
import type { Stabiliser } from './types';
import { videos } from './videos';

export const stabilisers: Stabiliser[] = [
  caret,
  images,
  fonts,
  frames,
  animations,
  svgAnimations,
  videos,
  progressBars,
  backgroundWork,
  observers,
];
