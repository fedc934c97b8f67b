import { join, resolve } from 'node:path';
import { PNG_SIGNATURE } from '../../image/png';
import type { AndroidApp } from '../../model/config';
import { activityNotStarted, noAndroidDevice, notBooted } from '../../wording/errors/native';
import { shellWord } from '../../wording/words';
import { BUILD_TIMEOUT, runTool, toolFailure, type Device, type OnRestore, type Output } from './device';

const SETTINGS = {
  window_animation_scale: '0',
  transition_animation_scale: '0',
  animator_duration_scale: '0',
  sysui_demo_allowed: '1',
};
const DEMO = ['am', 'broadcast', '-a', 'com.android.systemui.demo', '-e', 'command'];
const STATUS_BAR = [
  'enter',
  'clock -e hhmm 1200',
  'battery -e level 100 -e plugged false',
  'notifications -e visible false',
];

async function chooseSerial(wanted: string | undefined): Promise<string> {
  const listing = await runTool('adb', ['devices'], 'adb');
  if (!listing.ok) throw toolFailure('adb devices', listing);
  const devices = [...listing.text.matchAll(/^(\S+)\t(.+?)\r?$/gm)].map(([, serial = '', state]) => ({
    serial,
    state,
  }));
  const usable = devices.filter(({ serial, state }) => state === 'device' && (!wanted || serial === wanted));
  if (usable.length === 1 && usable[0]) return usable[0].serial;
  throw noAndroidDevice(devices, usable.length, wanted);
}

export async function prepareAndroid(app: AndroidApp, root: string, onRestore: OnRestore): Promise<Device> {
  const serial = await chooseSerial(app.device);
  const appId = app.activity.split('/')[0] ?? '';
  const adb = (...args: string[]): Promise<Output> => runTool('adb', ['-s', serial, ...args], 'adb');
  // The device's own shell parses the arguments again.
  const shell = (...args: string[]): Promise<Output> => adb('shell', ...args.map(shellWord));
  if ((await shell('getprop', 'sys.boot_completed')).text !== '1') throw notBooted(serial);

  if (app.module) {
    const cwd = resolve(root, app.project ?? '.');
    const gradle = join(cwd, process.platform === 'win32' ? 'gradlew.bat' : 'gradlew');
    const build = await runTool(gradle, [`:${app.module.replace(/^:/, '')}:installDebug`], 'gradle', {
      cwd,
      timeout: BUILD_TIMEOUT,
      env: { ANDROID_SERIAL: serial },
    });
    if (!build.ok) throw toolFailure('the Gradle build', build);
  }

  for (const [key, value] of Object.entries(SETTINGS)) {
    const { text: before } = await shell('settings', 'get', 'global', key);
    onRestore('adb', [
      '-s',
      serial,
      'shell',
      'settings',
      ...(/^[\d.]+$/.test(before) ? ['put', 'global', key, before] : ['delete', 'global', key]),
    ]);
    await shell('settings', 'put', 'global', key, value);
  }
  onRestore('adb', ['-s', serial, 'shell', ...DEMO, 'exit']);
  for (const command of STATUS_BAR) await shell(...DEMO, ...command.split(' '));

  return {
    name: `Android ${(await shell('getprop', 'ro.build.version.release')).text}`.trim(),
    statusBarHeight: () => app.statusBar ?? 0,
    async open(rungId) {
      await shell('am', 'force-stop', appId);
      await adb('logcat', '-b', 'crash', '-c');
      // Its exit code can be 0 when it has failed.
      const { text } = await shell('am', 'start', '-W', '-n', app.activity, '-e', 'rung', rungId);
      const error = text.match(/^Error.*/gm)?.at(-1);
      if (error || !text.includes('Status: ok'))
        throw activityNotStarted(app.activity, error ?? text.split('\n').at(-1));
    },
    async screenshot() {
      const shot = await adb('exec-out', 'screencap', '-p', ...(app.display ? ['-d', app.display] : []));
      if (!shot.ok) throw toolFailure('screencap', { ...shot, text: shot.text.slice(-300) });
      // A device with several displays prints a warning first.
      return shot.bytes.subarray(Math.max(0, shot.bytes.indexOf(PNG_SIGNATURE)));
    },
    async crash() {
      const { text: log } = await adb('logcat', '-b', 'crash', '-d');
      const logged = log.includes(appId) && /FATAL EXCEPTION|Fatal signal/.test(log);
      if (logged) return /([\w.]+(?:Exception|Error)\b.*|Fatal signal.*)/.exec(log)?.[1]?.trim() ?? 'a fatal exception';
      return /^\d/.test((await shell('pidof', appId)).text) ? undefined : 'its process is gone';
    },
  };
}
