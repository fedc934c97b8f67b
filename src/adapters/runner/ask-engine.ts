import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { StoryReply, StoryRequest } from './protocol';

/** Asks for a story's result. Unlike `fetch`, this waits for as long as the story takes. */
export const askEngine = (address: string, body: StoryRequest): Promise<StoryReply> =>
  new Promise<StoryReply>((resolve, reject) => {
    request(address, { method: 'POST', agent: false }, (response) => resolve(json(response) as Promise<StoryReply>))
      .on('error', reject)
      .end(JSON.stringify(body));
  }).catch((error: unknown) => ({ failure: `design-gate's engine did not answer: ${String(error)}` }));
