import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import * as z from 'zod';
import type { IosApp } from '../../model/config';
import { systemCode } from '../../model/errors';
import type { Size } from '../../model/geometry';
import { appNotStarted, noSimulator } from '../../wording/errors/native';
import { BUILD_TIMEOUT, runTool, toolFailure, type Device, type OnRestore, type Output } from './device';

const STATUS_BAR = [
  '--time',
  '9:41',
  '--batteryState',
  'charged',
  '--batteryLevel',
  '100',
  '--wifiBars',
  '3',
  '--cellularBars',
  '4',
];
const listing = z.object({
  devices: z.record(
    z.string(),
    z.array(z.object({ udid: z.string(), name: z.string(), state: z.string(), isAvailable: z.boolean().optional() })),
  ),
});

const simctl = (...args: string[]): Promise<Output> => runTool('xcrun', ['simctl', ...args], 'xcode');

async function succeed(...args: string[]): Promise<Output> {
  const output = await simctl(...args);
  if (!output.ok) throw toolFailure(`xcrun simctl ${args[0]}`, output);
  return output;
}

async function simulators(): Promise<{ udid: string; name: string; runtime: string; booted: boolean }[]> {
  const { devices } = listing.parse(JSON.parse((await succeed('list', 'devices', '-j')).bytes.toString()));
  return Object.entries(devices)
    .sort(([a], [b]) => b.localeCompare(a, 'en', { numeric: true }))
    .flatMap(([runtime, list]) =>
      list
        .filter(({ isAvailable }) => isAvailable !== false)
        .map(({ udid, name, state }) => ({
          udid,
          name,
          runtime: runtime.split('.').at(-1) ?? '',
          booted: state === 'Booted',
        })),
    );
}

/** Names repeat across runtimes: one that is booted is taken first, then the newest. */
async function boot(
  wanted: string | undefined,
  onRestore: OnRestore,
): Promise<{ udid: string; name: string; runtime: string }> {
  const matching = (await simulators()).filter(({ udid, name, booted }) =>
    wanted ? udid === wanted || name === wanted : booted,
  );
  const device = matching.find(({ booted }) => booted) ?? matching[0];
  if (!device || (!wanted && matching.length > 1)) {
    throw noSimulator(wanted, matching.length);
  }
  if (!device.booted) onRestore('xcrun', ['simctl', 'shutdown', device.udid]);
  // It can report an error for a device that is booted all the same.
  const status = await simctl('bootstatus', device.udid, '-b');
  if (!status.ok && !(await simulators()).some(({ udid, booted }) => udid === device.udid && booted))
    throw toolFailure('booting the simulator', status);
  return device;
}

async function build(
  { project }: IosApp,
  scheme: string,
  udid: string,
  root: string,
  scratch: string,
): Promise<string> {
  const container = project ? [project.endsWith('.xcworkspace') ? '-workspace' : '-project', project] : [];
  const args = [
    ...container,
    '-scheme',
    scheme,
    '-configuration',
    'Debug',
    '-destination',
    `id=${udid}`,
    '-derivedDataPath',
    scratch,
    'build',
  ];
  const output = await runTool('xcodebuild', args, 'xcode', { cwd: root, timeout: BUILD_TIMEOUT });
  const [bundle] = output.ok
    ? await glob('Build/Products/*-iphonesimulator/*.app', {
        cwd: scratch,
        absolute: true,
        onlyDirectories: true,
        expandDirectories: false,
      })
    : [];
  if (!bundle) throw toolFailure('xcodebuild', output);
  return bundle;
}

/** A simulator's app is a process of this machine. */
function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

/** The share of the height that the bar takes on a phone with a notch, on one without, and on a tablet. */
function usualStatusBar({ width, height }: Size): number {
  return Math.round(height * (height / width > 2 ? 0.052 : height / width > 1.6 ? 0.03 : 0.022));
}

export async function prepareIos(app: IosApp, root: string, scratch: string, onRestore: OnRestore): Promise<Device> {
  const { udid, name, runtime } = await boot(app.device, onRestore);
  const bundle = app.scheme ? await build(app, app.scheme, udid, root, scratch) : app.app && resolve(root, app.app);
  if (bundle) await succeed('install', udid, bundle);
  onRestore('xcrun', ['simctl', 'status_bar', udid, 'clear']);
  await simctl('status_bar', udid, 'override', ...STATUS_BAR);

  let pid = 0;
  return {
    name: `${name}, ${runtime}`,
    // The override does nothing on some runtimes.
    statusBarHeight: (screen) => app.statusBar ?? usualStatusBar(screen),
    async open(rungId) {
      const { ok, text } = await simctl(
        'launch',
        '--terminate-running-process',
        udid,
        app.bundleId,
        '-MockRung',
        rungId,
      );
      pid = Number(/: (\d+)$/m.exec(text)?.[1]);
      if (!ok || !pid) throw appNotStarted(app.bundleId, text.split('\n')[0]);
    },
    async screenshot() {
      const folder = await mkdtemp(join(tmpdir(), 'design-gate-'));
      try {
        await succeed('io', udid, 'screenshot', '--type=png', join(folder, 'screen.png'));
        return await readFile(join(folder, 'screen.png'));
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
    crash: async () => (isRunning(pid) ? undefined : 'its process is gone'),
  };
}
