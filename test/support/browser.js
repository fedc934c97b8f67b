import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { BrowserHost } from '../../src/capture/browser/launch';
import { ROOT, SCREENSHOTS } from './paths.js';

/** The browser that the product would use, with its flags. */
export const launchBrowser = async (density = 1) =>
  (await new BrowserHost({ root: ROOT, config: {}, baselines: join(ROOT, 'design-ref/baselines') }).get(density))
    .browser;

export async function axeViolations(page, selector) {
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve('axe-core') });
  const { violations } = await page.evaluate((within) => window.axe.run(within), selector);
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

/** Leaves a screenshot in .cache/screenshots, for a person to look at. */
export function keepScreenshot(page, name) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  return page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
}
