import { join } from 'node:path';
import type { RungResult } from '../../model/verdict';
import type { Place } from '../../report/terminal';
import { describeFailure } from '../../report/terminal';
import { printable } from '../../wording/escape';
import type { StoryReply } from './protocol';

/** What a story's test shows of its rungs. */
export function replyFor(rungs: RungResult[], place: Place): StoryReply {
  const failed = rungs.filter(({ pass }) => pass === false);
  const texts = failed.map((rung) => `Design Gate: ${printable(rung.id)}\n${describeFailure(rung, place)}`);
  const images = failed.flatMap(({ id, images: paths }) =>
    Object.entries(paths).map(([name, path]) => ({
      message: `${printable(id)} ${name}`,
      image: join(place.output, path),
    })),
  );
  const blocked = rungs
    .filter(({ code }) => code === 'blocked')
    .map(({ id, reason }) => ({ message: printable(`${id} ${reason}`) }));
  return { failure: texts.join('\n\n') || undefined, annotations: [...images, ...blocked] };
}
