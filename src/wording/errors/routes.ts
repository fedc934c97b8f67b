import { firstLine, GateError } from '../../model/errors';

export const leftOrigin = (escape: string): GateError =>
  new GateError(
    'off-origin',
    `the page tried to navigate to ${escape}, off the app's origin. Remove the redirect or the link's action.`,
  );

export const appUnreachable = (url: URL, cause: unknown): GateError =>
  new GateError(
    'app-unreachable',
    `${url.origin} did not answer (${/net::\w+/.exec(firstLine(cause))?.[0] ?? 'timed out'}). Start the app, or mend routes.baseUrl.`,
    { cause },
  );

export const httpError = (status: number): GateError =>
  new GateError('http-error', `the page answered HTTP ${status}. Mend the app or the path.`);

export const signedOut = (): GateError =>
  new GateError(
    'login-failed',
    'the app went back to its sign-in page, so the run was stopped. Check that the session lasts and that this user may see the page.',
  );

export const missingSecret = (variable: string): GateError =>
  new GateError(
    'login-failed',
    `the environment variable ${variable} is not set, so the run was stopped. Set it for the login.`,
  );

export const loginFailed = (code: string, said: string): GateError =>
  new GateError(
    'login-failed',
    `the login did not succeed, so the run was stopped. Check the credentials and routes.login (${code}: ${said})`,
  );

export const noBaseUrl = (id: string): GateError =>
  new GateError(
    'bad-config',
    `the url of ${id} is a path, and there is no routes.baseUrl. Give a whole URL, or add that.`,
  );

export const noAppAddress = (): GateError =>
  new GateError(
    'no-app',
    "a path needs the app's address on this machine. Give --url, such as http://localhost:3000, or set routes.baseUrl.",
  );
