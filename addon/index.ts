import { definePreviewAddon, type PreviewAddon } from 'storybook/internal/csf';
import type { parsedParameters } from '../src/model/parameter-type';
import annotations from './preview';

/** The type of `parameters.designGate`. */
export type DesignGateParameters = typeof parsedParameters;

interface DesignGateTypes {
  parameters: { designGate?: DesignGateParameters };
}

/** For CSF factories: `definePreview({ addons: [designGate()] })`. */
export default function designGate(): PreviewAddon<DesignGateTypes> {
  return definePreviewAddon<DesignGateTypes>(annotations);
}
