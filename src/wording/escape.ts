// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /\x1b\[[\d;]*m|[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** The first character of what GitHub Actions, Azure Pipelines and TeamCity would obey in a log. */
const CI_COMMAND = /^\s*:(?=:)|#(?=#(vso|teamcity)?\[)/gm;

/** Control characters, and those that reorder text, could rewrite a terminal or break an XML parser. */
export const printable = (text: string): string =>
  text.toWellFormed().replace(UNPRINTABLE, '').replace(CI_COMMAND, '$&\u200b');

/** For a name or a note, which must not pass for a line of our own. */
export const oneLine = (text: string): string => text.replace(/\s*[\n\r\u2028\u2029]\s*/g, ' ');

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
