import { fileURLToPath } from 'node:url';

// A project that installs the package gets these three entries from its name alone.
export * from '../preset.js';

const built = (file: string): string => fileURLToPath(new URL(`../dist/${file}`, import.meta.url));

export const managerEntries = (entries: string[] = []): string[] => [...entries, built('manager.js')];
export const previewAnnotations = (entries: string[] = []): string[] => [...entries, built('preview.js')];
