/** Opens a story in Storybook's manager, with the gate's panel in front. */
export async function openPanel(browser, url, story) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(60_000);
  const crashes = [];
  page.on('pageerror', (error) => crashes.push(error.message));
  // Storybook gives a busy server one second to answer its sidebar's stores, and has no statuses if it does not.
  do {
    crashes.length = 0;
    await page.goto(`${url}/?path=/story/${story}`);
    await page.frameLocator('#storybook-preview-iframe').locator('#storybook-root > *').first().waitFor();
  } while (crashes.some((message) => message.includes('Timed out waiting for leader state')));
  await page.getByRole('tab', { name: /Design Gate/ }).click();
  const panel = page.locator('.dg-panel');
  return {
    page,
    panel,
    crashes,
    press: (name) => panel.getByRole('button', { name, exact: true }).click(),
    sees: (text) => panel.getByText(text).first().waitFor(),
  };
}
