/** The browser command through which a test gets its story's result. */
export const COMMAND = 'designGateJudge';

/** Resolves to the text of the failure, if there is one. */
export type Judge = (testId: string, storyId: string) => Promise<string | undefined>;
