export const HIDDEN = '[hidden]';

const NAMES_A_SECRET =
  /(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|AUTHORIZATION|CREDENTIALS?|(API|ACCESS|PRIVATE|SECRET)_?KEY|_AUTH|_PAT)$/i;
/** A shorter value is a switch such as `true`, and hiding it would garble every message. */
const MIN_LENGTH = 8;
/** The user and password of an address, which may hold a slash. Digits after a host's name are its port. */
const CREDENTIALS =
  /(?<=\/\/|")(?!(?:localhost|[\w-]+(?:\.[\w-]+)+):\d+[/?#]|[\w-]+:\d+\/(?:\S*\/)?@|mailto:|\w+:\/\/)[^\s"/:[]+:[^\s"]*@(?=[\w[-])|(?<=\/\/)[^\s"/:]+@/g;
/** The keys of a result that hold words, and not ids, paths or hashes. */
const WORDS = new Set(['text', 'reason', 'label', 'from', 'to', 'broken']);

const kept = new Set<string>();

/** How a secret shows in a message: whole, escaped, line by line, or without the scheme of its header. */
function spellingsOf(secret: string): string[] {
  const whole = secret.trim();
  const credentials = whole.replace(/^(Basic|Bearer|token) +/i, '');
  const parts = [credentials, credentials.replace(/\s/g, ''), ...credentials.split(/\s*\n\s*/)];
  return [
    whole,
    JSON.stringify(whole).slice(1, -1),
    encodeURIComponent(whole.toWellFormed()),
    ...parts.filter(({ length }) => length >= MIN_LENGTH),
  ].filter(Boolean);
}

export function keepSecret(value: string): void {
  for (const spelling of spellingsOf(value)) kept.add(spelling);
}

/** Keeps those of some settings that have the name of a secret. */
export function keepSecretsAmong(settings: Iterable<[name: string, value: string | undefined]>): void {
  for (const [name, value = ''] of settings)
    if (NAMES_A_SECRET.test(name) && value.length >= MIN_LENGTH) keepSecret(value);
}

/** An `Authorization` header from the environment. `base64` wraps a long one into lines, which no header may have. */
export function authorizationIn(variable: string): Record<string, string> {
  const authorization = process.env[variable]?.replace(/[\r\n]/g, '').trim();
  return authorization ? { authorization } : {};
}

export const withoutCredentials = (text: string): string => text.replace(CREDENTIALS, `${HIDDEN}@`);

function hider(): (text: string) => string {
  keepSecretsAmong(Object.entries(process.env));
  const longestFirst = [...kept].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((clean, secret) => clean.replaceAll(secret, HIDDEN), text);
}

/** For any text that leaves the engine. */
export const hideSecrets = (text: string): string => withoutCredentials(hider()(text));

/** A result or a capture's facts, with no secret in its words. */
export function withoutSecrets<Data>(data: Data): Data {
  const hide = hider();
  const clean = (value: unknown, key = ''): unknown => {
    if (typeof value === 'string') return WORDS.has(key) ? hide(value) : value;
    if (Array.isArray(value)) return value.map((one) => clean(one, key));
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, clean(one, name)]));
  };
  return clean(data) as Data;
}
