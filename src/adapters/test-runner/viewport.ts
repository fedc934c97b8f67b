import type { Page } from 'playwright';
import type { Size } from '../../model/geometry';
import type { Preview } from '../../page/storybook/preview';

async function readViewport(storyId: string): Promise<{ given: unknown; parameter: unknown }> {
  const preview = (window as unknown as { __STORYBOOK_PREVIEW__: Preview }).__STORYBOOK_PREVIEW__;
  await preview.ready();
  const { parameters, storyGlobals } = await preview.loadStory({ storyId });
  return {
    given: storyGlobals?.viewport ?? preview.storyStoreValue?.userGlobals?.initialGlobals.viewport,
    parameter: parameters.viewport,
  };
}

/** The test-runner applies no viewport, so a play function that needs one would fail there. This gives each story its own. */
export function viewportKeeper(): (page: Page, storyId: string) => Promise<void> {
  let usual: Size | null = null;
  return async (page, storyId) => {
    // A story that cannot be loaded is reported by its test.
    const { given, parameter } = await page
      .evaluate(readViewport, storyId)
      .catch(() => ({ given: undefined, parameter: undefined }));
    const named = given && typeof given === 'object' ? 'value' in given && given.value : given;
    const size = named ? (await import('../../plan/viewport')).resolveViewport(given, parameter, false) : usual;
    usual = named ? (usual ?? page.viewportSize()) : null;
    if (size) await page.setViewportSize(size);
  };
}
