// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /\x1b\[[\d;]*m|[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** Control characters, and those that reorder text, could rewrite a terminal or break an XML parser. */
export const printable = (text: string): string => text.toWellFormed().replace(UNPRINTABLE, '');

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '\n': '&#10;',
};

export const escapeXml = (text: string): string =>
  printable(text).replace(/[&<>"'\n]/g, (character) => ENTITIES[character] ?? character);

/** One line of text for any place in Markdown, a table's cell included. On GitHub it mentions nobody. */
export const escapeMarkdown = (text: string): string =>
  printable(text)
    .replace(/\s*\n\s*/g, ' ')
    .replace(/[\\`*_[\]|~$]/g, '\\$&')
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? character)
    .replace(/@(?=[a-z])/gi, '@\u200b');
