/** An element's words without the spaces, which depend on how its text nodes are joined. */
export const withoutSpaces = (text: string): string => text.replace(/\s+/g, '');
