export * from './dist/preview.js';
