import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { findBrowser } from '../../src/capture/browser/find';
import { BrowserHost } from '../../src/capture/browser/launch';
import { openProject } from '../../src/project/project';
import { ROOT, SCREENSHOTS } from './paths.js';

const demo = () => openProject({ cwd: ROOT });

export const browserPath = () => findBrowser(demo());

/** The browser that the product would use, with its flags. */
export const launchBrowser = async (density = 1) => (await new BrowserHost(demo()).get(density)).browser;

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
