import type { DropOutcome, DroppedDesign, PanelRequest } from '../../src/model/panel';
import { isVariablesFile, MAX_UPLOAD_BYTES } from '../../src/model/panel';
import { listSome } from '../../src/wording/words';
import { sentence } from '../viewer/wording';
import type { Notice } from './use-requests';

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Drop PNG files, not folders.`));
    reader.readAsDataURL(file);
  });
}

/** Storybook's channel closes on a message of 100 MB, and base64 adds a third. */
const MAX_DROP_BYTES = 60 * 2 ** 20;

const bytesOf = (files: File[]): number => files.reduce((sum, { size }) => sum + size, 0);
const stemOf = ({ name }: File): string => name.replace(/(@[\d.]+[xwh])?(\.figma)?\.\w+$/i, '');

/** Reads exports, each with its .figma.json if that is there, and any .figma.json that comes alone. */
async function readDesigns(files: File[]): Promise<DroppedDesign[]> {
  const nodes = files.filter(({ name }) => /\.json$/i.test(name));
  const images = files.filter((file) => !nodes.includes(file));
  const isPair = images.length === 1 && nodes.length === 1;
  const nodeOf = (image: File): File | undefined => nodes.find((node) => isPair || stemOf(node) === stemOf(image));
  const alone = nodes.filter((node) => !images.some((image) => nodeOf(image) === node));
  return Promise.all([
    ...images.map(async (image) => ({
      name: image.name,
      png: await toBase64(image),
      node: await nodeOf(image)?.text(),
    })),
    ...alone.map(async (node) => ({ name: node.name, node: await node.text() })),
  ]);
}

/** The request for files that were dropped on the whole run, or on a story, whose rung `id` is on show. */
export async function requestOfDrop(files: File[], story?: string, id?: string): Promise<PanelRequest> {
  const large = files.find(({ size }) => size > MAX_UPLOAD_BYTES);
  if (large) throw new Error(`${large.name} is over 25 MB. Export it at a smaller scale, or copy it into design-ref/.`);
  if (bytesOf(files) > MAX_DROP_BYTES)
    throw new Error('These files are over 60 MB together. Drop fewer, or use `design-gate import`.');
  const variables = [];
  for (const file of files)
    if (isVariablesFile(file.name, /\.json$/i.test(file.name) ? await file.text() : '')) variables.push(file);
  if (!variables.length) return { type: 'export', story, id, files: await readDesigns(files) };
  if (variables.length < files.length) throw new Error('Drop the variables and the exports one after the other.');
  return {
    type: 'variables',
    story,
    files: await Promise.all(files.map(async (file) => ({ name: file.name, base64: await toBase64(file) }))),
  };
}

export const describeUpload = (files: File[]): string =>
  `Uploading ${listSome(files.map(({ name }) => name))} (${Math.max(0.1, bytesOf(files) / 2 ** 20).toFixed(1)} MB)…`;

export function noticeOfDrop(
  { ids, titles = ids, variables, problems }: DropOutcome = { ids: [], problems: [] },
): Notice {
  if (variables)
    return {
      tone: problems.length ? 'warning' : 'positive',
      text: [...variables.map((line) => `Imported ${line}.`), ...problems.map(sentence)].join('\n'),
      undo: { request: { write: 'variables', ids: [] }, what: 'this import' },
    };
  const saved = ids.length ? [`Saved as the design of ${listSome(titles)}. Commit design-ref/ to share it.`] : [];
  return {
    tone: !problems.length ? 'positive' : ids.length ? 'warning' : 'negative',
    text: [...saved, ...problems.map(sentence)].join('\n'),
    undo: ids.length ? { request: { write: 'export', ids }, what: 'this change of design' } : undefined,
  };
}
