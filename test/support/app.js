import { text } from 'node:stream/consumers';
import { listen } from './server.js';

export const PASSWORD = 'correct horse 42';
const THEMES = { light: ['#fff', '#111'], dark: ['#111', '#eee'], sepia: ['#f4ecd8', '#433422'] };

/** A small app with a sign-in page, themes kept on the server, and a connection that never goes idle. */
export async function serveApp() {
  const app = { theme: 'light', defects: {}, visits: [] };
  const page = (body) => {
    const [paper, ink] = THEMES[app.theme];
    return `<!doctype html><meta charset="utf-8"><body style="margin: 16px; font: 16px sans-serif; background: ${paper}; color: ${ink}">${body}`;
  };
  const cart = ({ covered, wide, total = '$48.00', echo, greeting }) => `<h1>Cart</h1><p id="total">${total}</p>
    <form method="post" action="/theme">${Object.keys(THEMES)
      .map((name) => `<button id="${name}" name="theme" value="${name}">${name}</button>`)
      .join(' ')}</form>
    ${covered ? '<div class="banner" style="position: fixed; inset: 0 0 auto; height: 110px; background: #ccc; pointer-events: none"></div>' : ''}
    ${greeting ? `<p>Hello ${greeting}</p><input value="${greeting}">` : ''}
    ${wide ? '<div style="width: 360px">wide</div>' : ''}
    <script>new EventSource('/live'); ${echo ? `console.error('bad login ${PASSWORD}')` : ''}</script>`;

  const server = await listen(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const html = (body) => response.writeHead(200, { 'content-type': 'text/html' }).end(page(body));
    const redirect = (location, headers) => response.writeHead(303, { location, ...headers }).end();
    app.visits.push(`${request.method} ${request.url}`);
    if (request.url === '/live')
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n');
    if (request.url === '/welcome') return html('<h1>Welcome</h1>');
    if (request.url === '/shell')
      return html(`<main style="position: fixed; inset: 0; overflow: auto">
        <h1 style="height: 150vh">Orders</h1><p id="total">${app.defects.total ?? '$48.00'}</p></main>`);
    if (request.url === '/spa')
      return html(`<button onclick="sessionStorage.token = 1; location.reload()">Enter</button>
        <script>if (sessionStorage.token) document.body.innerHTML = '<h1>Account</h1>'</script>`);
    if (request.url === '/login' && form.get('password') === PASSWORD)
      return redirect('/cart', { 'set-cookie': 'session=1; HttpOnly' });
    if (request.url === '/login')
      return html(
        '<h1>Sign in</h1><form method="post"><input id="password" name="password" type="password"><button id="enter">Enter</button></form>',
      );
    if (!request.headers.cookie?.includes('session=1') || request.url === '/admin') return redirect('/login');
    if (request.url === '/away') return redirect(app.defects.away);
    if (request.url !== '/theme') return html(cart(app.defects));
    if (form.get('theme') !== app.defects.deadTheme) app.theme = form.get('theme');
    redirect('/cart');
  });

  const login = {
    path: '/login',
    successSelector: '#total',
    actions: [
      { type: 'fill', selector: '#password', env: 'APP_PASSWORD' },
      { type: 'click', selector: '#enter' },
    ],
  };
  return Object.assign(app, server, { routes: (more) => ({ baseUrl: server.url, login, ...more }) });
}
