// The least that any tool must do: render each story in a reused page and take its screenshot, checking nothing.
import { chromium } from 'playwright';

// Given a folder, it also saves each screenshot there, to stand in for an export.
const [url, executablePath, scale = '1', folder] = process.argv.slice(2);
const ids = Object.keys((await (await fetch(`${url}/index.json`)).json()).entries);
const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--disable-background-networking', '--disable-lcd-text', '--font-render-hinting=none'],
});

/** Darkens every edge pixel by one level, so that no export equals its capture. */
async function saveExport(file, png) {
  const { default: sharp } = await import('sharp');
  const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  await sharp(
    data.map((level, at) => (level && level !== data[at - 3] && level !== data[at + 3] ? level - 1 : level)),
    { raw: info },
  ).toFile(file);
}

async function work() {
  const page = await browser.newPage({ userAgent: 'StorybookTestRunner', viewport: null });
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setDeviceMetricsOverride', {
    width: 1280,
    height: 720,
    deviceScaleFactor: Number(scale),
    mobile: false,
  });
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
    const { data } = await session.send('Page.captureScreenshot', {
      clip,
      optimizeForSpeed: true,
      captureBeyondViewport: clip.height > 720,
    });
    if (folder) await saveExport(`${folder}/${id}@${scale}x.png`, Buffer.from(data, 'base64'));
  }
}

await Promise.all([work(), work(), work()]);
await browser.close();
