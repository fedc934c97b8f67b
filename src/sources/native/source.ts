import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Camera } from '../../capture/camera';
import { RenderFault } from '../../capture/fault';
import type { DeclaredRung } from '../../model/config';
import { problemOf } from '../../model/errors';
import { bareRung, planFrom, type Rung } from '../../model/rung';
import type { Project } from '../../project/project';
import type { Source, Unit } from '../unit';
import { refFor } from '../variants';
import { prepareAndroid } from './android';
import type { Device, OnRestore } from './device';
import { prepareIos } from './ios';
import { captureScreen } from './screen';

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

  const cameraFor = (declared: DeclaredRung): Camera => ({
    system: async () => config.platform,
    async shoot(aim) {
      const device = await deviceFor(declared);
      try {
        await device.open(declared.id);
        return await captureScreen(device, aim, {
          timeout: config.timeout,
          system: config.platform,
          allowBlank: declared.allowBlank,
        });
      } catch (error) {
        if (error instanceof RenderFault) return { fatal: problemOf(error), findings: [] };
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
        visit: (use) => inTurn(() => use([{ rung, camera: cameraFor(declared) }])),
      };
    });
  return { units, close: async () => restore() };
}
