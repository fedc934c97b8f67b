// The least that any tool must do: render each story in a reused page and take its screenshot, checking nothing.
import { chromium } from 'playwright';

const [url, executablePath] = process.argv.slice(2);
const ids = Object.keys((await (await fetch(`${url}/index.json`)).json()).entries);
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });

async function work() {
  const page = await browser.newPage({ userAgent: 'StorybookTestRunner' });
  const session = await page.context().newCDPSession(page);
  await page.goto(`${url}/iframe.html`);
  await page.evaluate(() => window.__STORYBOOK_PREVIEW__.ready());
  for (let id; (id = ids.shift());) {
    const clip = await page.evaluate(async (storyId) => {
      const channel = window.__STORYBOOK_ADDONS_CHANNEL__;
      await new Promise((done) => {
        channel.once('storyFinished', done);
        channel.emit('setCurrentStory', { storyId, viewMode: 'story' });
      });
      const { x, y, width, height } = document.querySelector('.card').getBoundingClientRect();
      return { x, y, width, height, scale: 1 };
    }, id);
    await session.send('Page.captureScreenshot', { clip, optimizeForSpeed: true });
  }
}

await Promise.all([work(), work(), work()]);
await browser.close();
