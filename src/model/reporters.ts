export const REPORTERS = ['html', 'junit', 'markdown', 'evidence'] as const;
export type Reporter = (typeof REPORTERS)[number];
