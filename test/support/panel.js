/** Storybook throws these with or without the addon: when its server is busy, and when two reloads race. */
const STORYBOOKS_OWN = /Timed out waiting for leader state|cannot render when not prepared/;

/** Opens a story in Storybook's manager, with the gate's panel in front. */
export async function openPanel(browser, url, story, { prepare, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, ...options });
  page.setDefaultTimeout(Number(process.env.PANEL_TIMEOUT ?? 60_000));
  const crashes = [];
  page.on('pageerror', (error) => STORYBOOKS_OWN.test(error.message) || crashes.push(error.message));
  await prepare?.(page);
  await page.goto(`${url}/?path=/story/${story}`);
  await page.frameLocator('#storybook-preview-iframe').locator('#storybook-root > *').first().waitFor();
  await page.getByRole('tab', { name: /Design Gate/ }).click();
  const panel = page.locator('.dg-panel');
  return {
    page,
    panel,
    crashes,
    press: (name) => panel.getByRole('button', { name, exact: true }).click(),
    /** Drops files from the disk on the panel, as the browser does when a person drags them. */
    async drop(...files) {
      const { x, y } = await panel.boundingBox();
      const session = await page.context().newCDPSession(page);
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await session.send('Input.dispatchDragEvent', {
          type,
          x: x + 60,
          y: y + 20,
          data: { items: [], files, dragOperationsMask: 1 },
        });
    },
    sees: (text) => panel.getByText(text).first().waitFor(),
  };
}

export async function sign({ press, page }, button, reason) {
  await press(button);
  await page.keyboard.type(reason);
  await page.keyboard.press('Enter');
}
