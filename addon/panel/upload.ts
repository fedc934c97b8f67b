import { MAX_UPLOAD_BYTES } from '../../src/model/panel';

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Drop one PNG file.`));
    reader.readAsDataURL(file);
  });
}

/** Reads an export, its .figma.json, or both. */
export async function readDesign(files: File[]): Promise<{ name: string; png?: string; node?: string }> {
  const [nodes, images] = [true, false].map((isJson) => files.filter(({ name }) => /\.json$/i.test(name) === isJson));
  const [image, node] = [images?.[0], nodes?.[0]];
  const large = files.find(({ size }) => size > MAX_UPLOAD_BYTES);
  if (large) throw new Error(`${large.name} is over 25 MB. Export it at a smaller scale, or copy it into design-ref/.`);
  if (files.length > Number(!!image) + Number(!!node))
    throw new Error('Drop one PNG at a time, with its .figma.json if it has one. For many, use `design-gate import`.');
  return { name: (image ?? node)?.name ?? '', png: image && (await toBase64(image)), node: await node?.text() };
}
