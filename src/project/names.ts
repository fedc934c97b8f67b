import { createHash } from 'node:crypto';

export const digest = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 20);

// eslint-disable-next-line no-control-regex
const UNSAFE = /[<>:"/\\|?*\x00-\x1f\x7f@]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))|\.(?=styles$)/giu;
const MAX_BYTES = 120;

/** A name that is valid on Linux, macOS and Windows. It is the id itself wherever that is safe. */
export function fileNameOf(id: string): string {
  const safe = id.normalize('NFC').replace(UNSAFE, '_');
  if (safe === id && Buffer.byteLength(id) <= MAX_BYTES) return id;
  const { read } = new TextEncoder().encodeInto(safe, new Uint8Array(MAX_BYTES - 20));
  return `${safe.slice(0, read)}~${digest(id).slice(0, 12)}`;
}
