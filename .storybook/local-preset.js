import { fileURLToPath } from 'node:url';

// A project that installs the package gets these three entries from its name alone.
export * from '../dist/preset.js';

const built = (file) => fileURLToPath(new URL(`../dist/${file}`, import.meta.url));

export const managerEntries = (entries = []) => [...entries, built('manager.js')];
export const previewAnnotations = (entries = []) => [...entries, built('preview.js')];
