import { api, type PageApi } from './api';

async function call(request: string): Promise<string> {
  const [method, argument] = JSON.parse(request) as [keyof PageApi, never];
  return JSON.stringify({ value: await api[method](argument) });
}

Object.defineProperties(window, { __designGate: { value: api }, __designGateCall: { value: call } });
