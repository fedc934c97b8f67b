import { definePreviewAddon, type PreviewAddon } from 'storybook/internal/csf';
import type { StoryParameters } from '../src/model/parameters';
import annotations from './preview';

/** The type of `parameters.designGate`. */
export type DesignGateParameters = StoryParameters;

interface DesignGateTypes {
  parameters: { designGate?: DesignGateParameters };
}

/** For CSF factories: `definePreview({ addons: [designGate()] })`. */
export default function designGate(): PreviewAddon<DesignGateTypes> {
  return definePreviewAddon<DesignGateTypes>(annotations);
}
