import { basename, extname, join, resolve } from 'node:path';
import * as z from 'zod';
import { rungIdOf, type Criterion } from '../../plan/criteria/parse';
import { storeJson } from '../../project/bounds';
import { fileNameOf } from '../../project/names';
import { realPath, type Project } from '../../project/project';
import { readCache, readRecord } from '../../project/read';
import { outputIn } from '../../verdict/verdict-file';
import type { CriterionResult } from './status';

const answers = z.object({
  version: z.literal(1),
  /** The hash of the image that was looked at. */
  image: z.string(),
  answers: z.record(z.string(), z.object({ holds: z.boolean(), why: z.string(), by: z.string() })),
});
export type Answer = z.infer<typeof answers>['answers'][string];

/** Where the criteria of one spec keep their baselines, answers and progress. */
export class CriteriaStore {
  readonly name: string;
  /** The project, with the forge folder in place of design-ref/ if there is one. */
  readonly project: Project;
  /** The project as the engine sees it: with the spec's own baselines and output, and no vision critic. */
  readonly gate: Project;
  private readonly progress: string;

  constructor(project: Project, spec: string, forgeDir?: string) {
    const forge = forgeDir && realPath(resolve(forgeDir));
    this.name = fileNameOf(basename(spec, extname(spec)));
    this.project = { ...project, references: forge || project.references };
    const output = join(project.output, 'criteria', this.name);
    this.gate = {
      ...this.project,
      ...outputIn(output),
      images: join(output, 'rungs'),
      baselines: join(this.project.references, forge ? 'baselines' : 'criteria', this.name),
      config: { ...project.config, vision: undefined },
    };
    this.progress = forge ? join(forge, 'progress') : join(project.output, 'progress');
  }

  /** Returns the file. Other tools keep their own keys in it. */
  writeProgress(task: string, results: CriterionResult[]): string {
    const file = join(this.progress, `${fileNameOf(task)}.json`);
    storeJson(this.project, file, {
      ...readCache(file, z.record(z.string(), z.unknown())),
      task_id: task,
      last_updated: new Date().toISOString(),
      visual_acs: results,
    });
    return file;
  }

  answersFor(criterion: Criterion, image: string): Map<string, Answer> {
    const stored = readRecord(this.answersFile(criterion), answers, 'bad-answers');
    return new Map(Object.entries(stored?.image === image ? stored.answers : {}));
  }

  saveAnswers(criterion: Criterion, image: string, given: [check: string, answer: Answer][]): void {
    storeJson(this.project, this.answersFile(criterion), {
      version: 1,
      image,
      answers: Object.fromEntries([...this.answersFor(criterion, image), ...given]),
    });
  }

  private answersFile(criterion: Criterion): string {
    return join(this.gate.baselines, `${rungIdOf(criterion)}.answers.json`);
  }
}
