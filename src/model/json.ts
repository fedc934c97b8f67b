/** A JSON file as it is stored: indented, so that a change to it reads well in a diff. */
export const jsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
