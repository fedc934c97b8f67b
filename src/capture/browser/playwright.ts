import { createRequire } from 'node:module';
import type * as Playwright from 'playwright';

// Through require, because an import would first scan the whole bundle for its exports, which doubles the start-up time.
export const { chromium } = createRequire(import.meta.url)('playwright') as typeof Playwright;
