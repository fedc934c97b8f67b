// Makes a fresh clone ready: packages, a build and a browser. It runs before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';

const npm = (...args) => run(process.execPath, process.env.npm_execpath, ...args);
const isRoot = process.getuid?.() === 0;
const apt = (...args) => run(...(isRoot ? [] : ['sudo']), 'apt-get', '-qq', ...args);

function run(program, ...args) {
  return (
    spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
      .status === 0
  );
}

function stop(message) {
  console.error(message);
  process.exit(1);
}

function hasBrowser() {
  const { stdout } = spawnSync(process.execPath, ['dist/cli.js', 'doctor', '--json'], { encoding: 'utf8' });
  return JSON.parse(stdout).some(({ name, state }) => name === 'browser' && state === 'ok');
}

async function canReachPlaywright() {
  const { stdout } = spawnSync(
    process.execPath,
    ['node_modules/playwright/cli.js', 'install', '--dry-run', '--only-shell', 'chromium'],
    { encoding: 'utf8' },
  );
  const url = /https?:\S+/.exec(stdout)?.[0];
  return fetch(url, { method: 'HEAD', signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}

async function installBrowser() {
  if (await canReachPlaywright()) {
    console.log("No browser was found. Downloading Playwright's headless shell.");
    // Without --with-deps, which brings an X server and every font. Where libraries lack, Debian's package has just those.
    run(process.execPath, 'node_modules/playwright/cli.js', 'install', '--only-shell', 'chromium');
    if (hasBrowser()) return;
  }
  console.log("No browser works yet. Installing Debian's chromium-headless-shell.");
  // Of what Debian recommends only the fonts matter here. The rest is a desktop, down to printer settings.
  const packages = ['--no-install-recommends', 'chromium-headless-shell', 'fonts-liberation'];
  if (!(apt('update') && apt('install', '-y', ...packages) && hasBrowser()))
    stop('No browser could be installed. Install Chromium, and set DESIGN_GATE_BROWSER if it is not on the PATH.');
}

/** Users' machines have both kinds of browser, and one test switches from one to the other. */
async function installFullChromium() {
  const { fullChromium } = await import('./full-chromium.js');
  if (fullChromium()) return;
  console.log('Installing a full Chromium.');
  if (await canReachPlaywright())
    run(process.execPath, 'node_modules/playwright/cli.js', 'install', '--no-shell', 'chromium');
  else if (apt('update')) apt('install', '-y', '--no-install-recommends', 'chromium');
  if (!fullChromium()) stop('No full Chromium could be installed. Put one on the PATH, as `chromium`.');
}

const installed = 'node_modules/.package-lock.json';

/** Whether a whole build is newer than all that it is made from. The schemas are written last. */
function isBuilt() {
  const sources = ['src', 'addon'].flatMap((folder) => [
    folder,
    ...readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`),
  ]);
  const inputs = [...sources, 'preset.ts', 'package.json', 'tsup.config.ts', installed];
  const outputs = ['dist/cli.js', 'dist/index.d.ts', 'verdict.schema.json'];
  const timeOf = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.min(...outputs.map(timeOf)) > Math.max(...inputs.map(timeOf));
}

if (!existsSync(installed) || statSync(installed).mtimeMs < statSync('package-lock.json').mtimeMs - 5000) {
  console.log('Installing the packages.');
  if (!npm('ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'))
    stop('The packages could not be installed.');
}
if (!isBuilt() && !npm('run', '--silent', 'build')) stop('The build failed.');
if (!hasBrowser()) await installBrowser();
if (process.argv.includes('--full-chromium')) await installFullChromium();
