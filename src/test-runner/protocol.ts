/** Holds the address at which the reporter, which runs the engine, listens for Jest's workers. */
export const ENGINE_VARIABLE = 'DESIGN_GATE_ENGINE';

export interface StoryRequest {
  storyId: string;
  headers?: Record<string, string>;
}

/** `failure` is the text for Jest to show, if a rung of the story did not pass. */
export interface StoryReply {
  failure?: string;
}
