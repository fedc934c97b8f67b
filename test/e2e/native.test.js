// @module-tag long
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execaSync } from 'execa';
import getPort from 'get-port';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../support/paths.js';
import { makeProject } from '../support/project.js';

const APPS = {
  android: { android: { activity: 'com.example/.Gallery', module: 'app' } },
  ios: { ios: { bundleId: 'com.example', device: 'iPhone', scheme: 'Gallery' } },
};

const screen = (fill, scale = 3) =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${100 * scale}" height="${210 * scale}" viewBox="0 0 100 210"><rect width="100" height="210" fill="#fff"/><rect x="10" y="40" width="80" height="30" rx="6" fill="${fill}"/></svg>`,
    ),
  )
    .png()
    .toBuffer();

async function withDevice(platform) {
  const project = makeProject(
    { timeout: 2000, rungs: [{ id: "cart's total", ...APPS[platform] }] },
    { 'device/screen.png': await screen('#0f766e') },
  );
  mkdirSync(project.path('bin'));
  for (const tool of ['bin/adb', 'bin/xcrun', 'bin/xcodebuild', 'gradlew'])
    symlinkSync(join(ROOT, 'test/fixtures/native/tool.sh'), project.path(tool));
  project.env = { DEVICE: project.path('device'), PATH: project.path('bin') + delimiter + process.env.PATH };
  const run = async (fault = '') => {
    project.env.FAULT = fault;
    await project.cli('run');
    return project.verdict().rungs[0];
  };
  return { project, run };
}

describe.each(['android', 'ios'])('on %s', (platform) => {
  test('a screen goes through the same pipeline, and a crash is an invalid render', async () => {
    const { project, run } = await withDevice(platform);
    project.write("design-ref/cart's total@2x.png", await screen('#0f766e', 2));
    expect(await run()).toMatchObject({ pass: true, reference: { kind: 'export' } });
    project.write('device/screen.png', await screen('#115e59'));
    expect(await run()).toMatchObject({
      status: 'fail',
      notes: [{ text: expect.stringContaining('#0f766e → #115e59') }],
    });
    expect(await run('crash')).toMatchObject({ renderValid: false, reason: expect.stringMatching(/^native-crash/) });
    project.write('device/screen.png', await screen('#fff'));
    expect((await run()).reason).toMatch(/^blank/);
    const indicator =
      '<svg xmlns="http://www.w3.org/2000/svg" width="390" height="844"><rect width="390" height="844" fill="#fff"/><rect x="128" y="831" width="134" height="5"/></svg>';
    project.write('device/screen.png', await sharp(Buffer.from(indicator)).png().toBuffer());
    expect((await run()).reason).toMatch(/^blank/);
  });

  test('a missing tool is never a pass', async () => {
    const { project, run } = await withDevice(platform);
    project.env.PATH = project.path('device');
    expect(await run()).toMatchObject({
      status: 'error',
      pass: false,
      reason: expect.stringMatching(/^capture-unavailable: (adb|xcrun) cannot be run/),
    });
  });
});

test("an Android device gets the rung's id quoted, and its settings back", async () => {
  const { project, run } = await withDevice('android');
  await run('crash');
  expect(project.read('device/log')).toMatch(
    /gradlew :app:installDebug[^]*-s emulator-5554 shell am start -W -n com.example\/.Gallery -e rung 'cart'\\''s total'[^]*command exit[^]*delete global sysui_demo_allowed[^]*put global window_animation_scale 1.5\n$/,
  );
});

test('the booted simulator is built for, and its status bar is cleared', async () => {
  const { project, run } = await withDevice('ios');
  await run();
  expect(project.read('device/log')).toMatch(
    /-destination id=NEW[^]*install NEW .*Gallery.app[^]*override --time 9:41[^]*-MockRung cart's total[^]*status_bar NEW clear\n$/,
  );
});

test.each([
  ['unauthorised', /^capture-unavailable: .*emulator-5554 \(unauthorized\)/],
  ['build', /^capture-unavailable: the Gradle build failed[^]*FAILURE/],
  ['no-activity', /^launch-failed: .*does not exist/],
  ['garbage', /^undecodable/],
])('the Android fault "%s" is reported', async (fault, reason) => {
  expect(await (await withDevice('android')).run(fault)).toMatchObject({
    pass: false,
    reason: expect.stringMatching(reason),
  });
});

test.skipIf(execaSync('adb', ['version'], { reject: false }).failed)(
  'the real adb with no device is capture-unavailable',
  async () => {
    const project = makeProject({
      rungs: [{ id: 'cart', android: { activity: 'com.example/.Gallery', device: 'absent' } }],
    });
    // A server of the test's own, which looks for no device on the network.
    project.env = {
      ANDROID_ADB_SERVER_PORT: String(await getPort()),
      ADB_MDNS: '0',
      ADB_LOCAL_TRANSPORT_MAX_PORT: '0',
      ADB_EMU: '0',
      HOME: project.dir,
    };
    await project.cli('run').finally(() => project.exec('adb', ['kill-server']));
    expect(project.rung('cart')).toMatchObject({
      status: 'error',
      reason: expect.stringMatching(/^capture-unavailable: adb lists/),
    });
  },
);
