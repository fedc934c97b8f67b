import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Capturer } from '../capture/capturer';
import { prepareAndroid } from '../capture/native/android';
import type { Device, OnRestore } from '../capture/native/device';
import { prepareIos } from '../capture/native/ios';
import { captureScreen } from '../capture/native/screen';
import type { DeclaredRung } from '../model/config';
import { isRenderFault } from '../model/errors';
import { bareRung, planFrom, type Rung } from '../model/rung';
import type { Project } from '../project/project';
import { problemOf } from '../wording/errors/run';
import type { Source, Unit } from './unit';
import { refFor } from './variants';

export function nativeSource({ config, root, output }: Project): Source {
  const inTurn = pLimit(1);
  const devices = new Map<string, Promise<Device>>();
  const restores: [string, string[]][] = [];

  // Synchronous, so that it can also run while the process exits after an interrupt.
  const restore = (): void => {
    process.off('exit', restore);
    for (const [program, args] of restores.splice(0).reverse())
      spawnSync(program, args, { stdio: 'ignore', timeout: 15_000 });
  };
  const onRestore: OnRestore = (program, args) => {
    if (restores.push([program, args]) === 1) process.on('exit', restore);
  };

  const deviceFor = ({ id, ios, android }: DeclaredRung): Promise<Device> => {
    const key = JSON.stringify(ios ?? android);
    const prepared =
      devices.get(key) ??
      (ios
        ? prepareIos(ios, root, join(output, 'xcode'), onRestore)
        : android && prepareAndroid(android, root, onRestore));
    if (!prepared) throw new Error(`${id} is not a native rung`);
    devices.set(key, prepared);
    return prepared;
  };

  const capturerFor = (declared: DeclaredRung): Capturer => ({
    system: async () => config.platform,
    async capture(target) {
      const device = await deviceFor(declared);
      try {
        await device.open(declared.id);
        return await captureScreen(device, target, {
          timeout: config.timeout,
          system: config.platform,
          allowBlank: declared.allowBlank,
        });
      } catch (error) {
        if (isRenderFault(error)) return { fatal: problemOf(error), findings: [] };
        throw error;
      }
    },
  });

  const units = config.rungs
    .filter(({ ios, android }) => ios ?? android)
    .map((declared): Unit => {
      const { id, files } = declared;
      const rung: Rung = {
        ...bareRung(id, 'native'),
        ...planFrom({ kind: 'text', ...declared }, refFor(declared.ref, { firstMode: true, resting: true })),
        files,
      };
      return {
        base: id,
        source: 'native',
        story: null,
        files,
        visit: (use) => inTurn(() => use([{ rung, capturer: capturerFor(declared) }])),
      };
    });
  return { units, close: async () => restore() };
}
