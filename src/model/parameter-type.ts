import { storyParameters } from './parameters';

/** The declaration of a value has its type written out, so users' types need no zod. Only the type is ever imported. */
export const parsedParameters = storyParameters.parse({});
