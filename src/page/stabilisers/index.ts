import { animations } from './animations';
import { backgroundWork } from './background-work';
import { caret } from './caret';
import { fonts } from './fonts';
import { frames } from './frames';
import { images } from './images';
import { media } from './media';
import { observers } from './observers';
import { pageScrollbar } from './page-scrollbar';
import { progressBars } from './progress-bars';
import { svgAnimations } from './svg-animations';
import { svgImages } from './svg-images';
import type { Stabiliser } from './types';

export const stabilisers: Stabiliser[] = [
  caret,
  pageScrollbar,
  images,
  fonts,
  frames,
  animations,
  svgAnimations,
  svgImages,
  media,
  progressBars,
  backgroundWork,
  observers,
];
