import type { IncomingMessage, ServerResponse } from 'node:http';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
}

const INLINE_MAP = /\n\/\/# sourceMappingURL=data:[\w/;,=+-]*\s*$/y;

function withoutInlineMap(script: string): string {
  const at = (INLINE_MAP.lastIndex = script.lastIndexOf('\n//# sourceMappingURL=data:'));
  return at >= 0 && INLINE_MAP.test(script) ? script.slice(0, at) : script;
}

/** Spares a dev server the work that only slows a browser which loads the preview again for every story file. */
export function serveLean({ request, response }: Exchange): void {
  // Nothing is worth compressing on this machine.
  delete request.headers['accept-encoding'];
  const end = response.end.bind(response) as (...given: unknown[]) => ServerResponse;
  response.end = (body?: unknown, ...rest: unknown[]) => {
    if (response.headersSent) return end(body, ...rest);
    // Storybook leaves "no-store" on Vite's "not modified", and the browser then drops its copy.
    if (response.statusCode === 304) response.removeHeader('cache-control');
    const isScript = /javascript/.test(String(response.getHeader('content-type')));
    // Source maps are most of Vite's bytes, and nothing reads them here.
    const mayShorten = isScript && typeof body === 'string' && !response.hasHeader('content-length');
    return end(mayShorten ? withoutInlineMap(body) : body, ...rest);
  };
}
