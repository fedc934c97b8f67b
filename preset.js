export * from './dist/preset.js';
