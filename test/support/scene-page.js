import { join } from 'node:path';
import { callIn } from '../../src/capture/browser/tab';
import { readPaintedWithFaces } from '../../src/capture/faces';
import { pageFactsOf } from '../../src/compare/witnesses';
import { launchBrowser } from './browser.js';
import { FONT_CSS } from './fonts.js';
import { ROOT } from './paths.js';

/** A real 2x page with the product's script in it, which says what some markup paints. */
export async function openScenePage() {
  const browser = await launchBrowser(2);
  const page = await browser.newPage({ viewport: { width: 4000, height: 2000 }, deviceScaleFactor: 2 });
  await page.setContent(`<style>${FONT_CSS}</style><div id="storybook-root"></div>`);
  await page.evaluate(() => Promise.all([...document.fonts].map((font) => font.load())));
  await page.addScriptTag({ path: join(ROOT, 'dist/page.js') });
  const tab = {
    session: await page.context().newCDPSession(page),
    call: (method, argument) => callIn(page.mainFrame(), method, argument),
  };
  return {
    close: () => browser.close(),
    async factsOf(html, backdrop = '#ffffff') {
      await page.evaluate(
        ([markup, colour]) => {
          document.body.style.background = colour;
          document.getElementById('storybook-root').setHTMLUnsafe(markup);
        },
        [html, backdrop],
      );
      const { elements } = await tab.call('measure', { mask: [], rules: [], detail: true, component: 0 });
      return pageFactsOf({ elements, ...(await readPaintedWithFaces(tab)), backdrop, masks: [], density: 2 });
    },
  };
}
