import type { Face } from '../page/measure/faces';
import type { Painted } from '../page/trial';
import type { Tab } from './browser/tab';

/** By the key that the page gives each face. Asking the browser is slow, and most stories share a few faces. */
const known = new Map<string, Face>();

async function askBrowser({ session }: Tab, keys: string[]): Promise<void> {
  await session.send('DOM.enable');
  await session.send('CSS.enable');
  await session.send('DOM.getDocument', { depth: 0 });
  for (const key of keys) {
    const { result } = await session.send('Runtime.evaluate', {
      expression: `__designGate.probeFace(${JSON.stringify(key)})`,
    });
    const node = await session.send('DOM.requestNode', { objectId: result.objectId ?? '' });
    const [font] = (await session.send('CSS.getPlatformFontsForNode', node)).fonts;
    if (font) known.set(key, { family: font.familyName, postScriptName: font.postScriptName });
  }
  await session.send('CSS.disable');
  await session.send('DOM.disable');
}

/** What the page paints, with the face that each text is really drawn in. */
export async function readPaintedWithFaces(tab: Tab): Promise<Painted> {
  const read = async (): Promise<Painted> => {
    await tab.call('learnFaces', [...known]);
    return tab.call('readPainted');
  };
  const painted = await read();
  const keys = await tab.call('wantedFaces');
  return keys.length ? askBrowser(tab, keys).then(read) : painted;
}
