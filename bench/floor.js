// The least that any tool must do: render each story in a reused page and take its screenshot, checking nothing.
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';

const {
  positionals: [url, executablePath],
  values: { scale, save, isolated },
} = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: 'string', default: '1' },
    // A folder for the screenshots, which then stand in for exports.
    save: { type: 'string' },
    // What isolation costs: a load for each file, and another to render it in the opposite order.
    isolated: { type: 'boolean' },
  },
});
const entries = Object.values((await (await fetch(`${url}/index.json`)).json()).entries);
const files = [...new Set(entries.map(({ importPath }) => importPath))].map((file) =>
  entries.filter(({ importPath }) => importPath === file).map(({ id }) => id),
);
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
  const load = async () => {
    await page.goto(`${url}/iframe.html`);
    await page.evaluate(() => window.__STORYBOOK_PREVIEW__.ready());
  };
  const render = (id) =>
    page.evaluate(async (storyId) => {
      const channel = window.__STORYBOOK_ADDONS_CHANNEL__;
      await new Promise((done) => {
        channel.once('storyFinished', done);
        channel.emit('setCurrentStory', { storyId, viewMode: 'story' });
      });
      const { x, y, width, height } = document.querySelector('.card').getBoundingClientRect();
      return { x, y, width, height, scale: 1 };
    }, id);

  if (!isolated) await load();
  for (let ids; (ids = files.shift());) {
    if (isolated) await load();
    for (const id of ids) {
      const clip = await render(id);
      const { data } = await session.send('Page.captureScreenshot', {
        clip,
        optimizeForSpeed: true,
        captureBeyondViewport: clip.height > 720,
      });
      if (save) await saveExport(`${save}/${id}@${scale}x.png`, Buffer.from(data, 'base64'));
    }
    if (!isolated) continue;
    await load();
    for (const id of ids.slice(1).reverse()) await render(id);
  }
}

await Promise.all([work(), work(), work()]);
await browser.close();
