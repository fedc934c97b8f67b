import { GateError } from '../../model/errors';

export const INSTALL_TOOL = {
  adb: "Install Android's platform-tools, and put adb on the PATH.",
  gradle: 'Set android.project to the folder that holds it.',
  xcode: 'iOS screens need a Mac with Xcode: install it, then run `xcode-select --install`.',
};

export const notBooted = (serial: string): GateError =>
  new GateError('capture-unavailable', `${serial} has not finished booting. Wait for it, and run again.`);

export const activityNotStarted = (activity: string, said: string | undefined): GateError =>
  new GateError('launch-failed', `${activity} did not start (${said}). Check that the debug build is installed.`);

export const toolMissing = (program: string, tool: keyof typeof INSTALL_TOOL): GateError =>
  new GateError('capture-unavailable', `${program} cannot be run. ${INSTALL_TOOL[tool]}`);

export const appNotStarted = (bundleId: string, said: string | undefined): GateError =>
  new GateError('launch-failed', `${bundleId} did not start (${said}). Check that the debug build is installed.`);

export const unsoundScreenshot = (bytes: number): GateError =>
  new GateError(
    'undecodable',
    `the screenshot (${bytes} bytes) is not a sound PNG. The device is at fault: check that its screen is on, and run again.`,
  );

export const appCrashed = (crash: string): GateError =>
  new GateError('native-crash', `the app crashed: ${crash}. Fix it in the app.`);

export const screenUnsettled = (timeout: number): GateError =>
  new GateError(
    'unsettled',
    `the screen was still changing after ${timeout} ms. Stop its animation in the gallery, or raise "timeout".`,
  );

export const toolFailed = (what: string, output: string): GateError =>
  new GateError(
    'capture-unavailable',
    `${what} failed. Mend what it reports:\n${output.split('\n').slice(-8).join('\n')}`,
  );

export function noAndroidDevice(
  devices: { serial: string; state?: string }[],
  usable: number,
  wanted?: string,
): GateError {
  const seen = devices.map(({ serial, state }) => `${serial} (${state})`).join(', ') || 'no device';
  const step = usable ? 'Choose one with android.device.' : `Start or authorise ${wanted ?? 'an emulator or a phone'}.`;
  return new GateError('capture-unavailable', `adb lists ${seen}. ${step}`);
}

export const noSimulator = (wanted: string | undefined, booted: number): GateError =>
  new GateError(
    'capture-unavailable',
    `${wanted ? `there is no simulator "${wanted}"` : `${booted} simulators are booted`}. Set ios.device to a name or udid from \`xcrun simctl list devices\`.`,
  );
