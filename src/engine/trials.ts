import type { LivePage } from '../capture/capturer';
import type { Config } from '../model/config';
import type { Override } from '../model/shape';
import type { Export } from '../references/exports';
import type { Baseline } from '../references/find';
import { differenceIn } from '../verdict/decide';
import { compareWithReference, type Reading, type Subject } from './compare-stage';

/** A capture, and how it differs from the reference. It has no reading if it matches. */
export interface Trial {
  subject: Subject;
  reading?: Reading;
}

/** A rung's page, with other styles on trial. */
export class Trials {
  private last?: { key: string; trial: Trial };

  constructor(
    private readonly config: Config,
    private readonly subject: Subject,
    readonly reference: Baseline | Export,
  ) {}

  /** Compares a capture with these styles as the rung's own was. The trial's page keeps them under any others. */
  async with(live: LivePage, overrides: Override[]): Promise<Trial> {
    const key = [...new Set(overrides.map((one) => JSON.stringify(one)))].sort().join();
    if (this.last?.key === key) return this.last.trial;
    const subject = { ...(await live.captureWith(overrides)), rung: this.subject.rung, live: keeping(live, overrides) };
    const reading = await compareWithReference(subject, this.reference, { ...this.config, regions: true });
    this.last = { key, trial: { subject, reading: differenceIn(reading.measured) && reading } };
    return this.last.trial;
  }

  /** Trials that start from another one. */
  after({ subject }: Trial): Trials {
    return new Trials(this.config, subject, this.reference);
  }
}

const keeping = (live: LivePage, kept: Override[]): LivePage => ({
  ...live,
  captureWith: (overrides) => live.captureWith([...kept, ...overrides]),
  paintedWith: (more, trials) => live.paintedWith([...kept, ...more], trials),
});
