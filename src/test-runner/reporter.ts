import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, posix } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { gather } from '../decide/gather';
import { Run } from '../engine/run';
import { problemOf, reasonOf } from '../model/errors';
import { suggest } from '../model/words';
import { openProject, type Project } from '../project/project';
import { writeReports } from '../record/reports';
import { printable } from '../report/escape';
import { describeFailure, terminalReport, type Place } from '../report/terminal';
import { Catalogue } from '../sources/catalogue';
import type { StoryEntry } from '../sources/storybook/story-index';
import type { DesignGateOptions } from './jest-config';
import { ENGINE_VARIABLE, type StoryReply, type StoryRequest } from './protocol';

const storyRequest = z.object({ storyId: z.string(), headers: z.record(z.string(), z.string()).optional() });

/** The parts of Jest's types that are read here. */
interface GlobalConfig {
  maxWorkers: number;
  shard?: { shardIndex: number; shardCount: number };
}
interface FileResult {
  testFilePath: string;
  testExecError?: unknown;
  testResults: { ancestorTitles: string[]; status: string }[];
}
interface AllResults {
  testResults: FileResult[];
  wasInterrupted: boolean;
}

const loosely = (name = ''): string => name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** The stories that each test of a file may stand for; a name alone can fit more than one. */
function storiesTestedIn(
  { testFilePath, testExecError, testResults }: FileResult,
  stories: StoryEntry[],
): StoryEntry[][] {
  const inFile = ({ id, importPath }: StoryEntry): boolean =>
    basename(testFilePath) === `${id.split('--')[0]}.test.js` ||
    testFilePath.replaceAll('\\', '/').endsWith(posix.normalize(importPath).replace(/^(\.\.\/)+/, '/'));
  const own = stories.filter(inFile);
  if (testExecError) return own.map((story) => [story]);
  return testResults
    .filter(({ status }) => status === 'passed' || status === 'failed')
    .map(({ ancestorTitles }) =>
      own.filter(({ name, exportName }) =>
        [name, exportName].some((known) => known && loosely(known) === loosely(ancestorTitles.at(-1))),
      ),
    );
}

/** Runs the engine in Jest's main process, where it outlives the workers and sees the end of the run. */
export default class DesignGateReporter {
  private readonly project: Project;
  private readonly catalogue: Catalogue;
  private readonly place: Place;
  private readonly announced = new Set<string>();
  private run?: Promise<Run>;
  private server?: Server;
  private error?: Error;

  constructor(
    private readonly jest: GlobalConfig,
    private readonly options: DesignGateOptions,
  ) {
    this.project = openProject({ config: options.config });
    this.catalogue = new Catalogue(this.project, {
      url: process.env.TARGET_URL,
      workers: this.project.config.workers ?? Math.min(8, jest.maxWorkers),
    });
    this.place = { output: this.project.output, cwd: process.cwd() };
  }

  async onRunStart(): Promise<void> {
    const { shard } = this.jest;
    const run = Run.begin(this.project, this.catalogue, {
      policy: this.policy,
      replacesStories: true,
      shard: shard && { index: shard.shardIndex, total: shard.shardCount },
    });
    this.run = run;
    await run.catch(() => undefined);
    // While Jest starts its workers. A failure is met again, and reported, by the first story.
    this.catalogue.browsers.get().catch(() => undefined);

    const secret = `/${randomUUID()}`;
    this.server = createServer((request, response) => {
      if (request.url !== secret) return void response.writeHead(404).end();
      void json(request)
        .then(async (body) => this.judgeStory(await run, storyRequest.parse(body)))
        .catch((error: unknown): StoryReply => ({ failure: `Design Gate: ${printable(reasonOf(problemOf(error)))}` }))
        .then((reply) => response.end(JSON.stringify(reply)));
    }).listen(0, '127.0.0.1');
    await once(this.server, 'listening');
    process.env[ENGINE_VARIABLE] = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${secret}`;
  }

  async onRunComplete(_contexts: unknown, results: AllResults): Promise<void> {
    try {
      const run = await this.run;
      if (!run) return;
      await this.accountFor(run, results).catch((error: unknown) => run.errors.push(problemOf(error)));
      const verdict = await run.finish();
      writeReports(this.project, verdict, this.options.reporters);
      process.stderr.write(`\nDesign Gate\n\n${terminalReport(verdict, this.place, new Set(run.fresh.keys()))}\n`);
      if (verdict.overall !== 'pass') this.error = new Error(`the Design Gate verdict is ${verdict.overall}`);
    } catch (error) {
      this.error = new Error(reasonOf(problemOf(error)));
      process.stderr.write(`design-gate: ${printable(this.error.message)}\n`);
    } finally {
      this.server?.close().closeAllConnections();
      await this.catalogue.close();
    }
  }

  /** Jest exits non-zero if a reporter has an error. */
  getLastError(): Error | undefined {
    return this.error;
  }

  private get policy(): { requireReference?: boolean } {
    return { requireReference: this.options.requireReference };
  }

  private async judgeStory(run: Run, { storyId, headers }: StoryRequest): Promise<StoryReply> {
    this.announced.add(storyId);
    const { units, stories } = await this.catalogue.storybook(headers);
    const own = units.filter(({ story }) => story === storyId);
    if (!own.length) {
      // A test of a story, which is no story itself, has the story's id and a suffix.
      if (stories.some(({ id }) => storyId.startsWith(`${id}:`))) return {};
      const problem = {
        code: 'story-missing',
        text: `Jest tests "${storyId}", which this Storybook does not have. Build it again.${suggest(
          storyId,
          stories.map(({ id }) => id),
        )}`,
      };
      run.errors.push(problem);
      return { failure: `Design Gate: ${printable(reasonOf(problem))}` };
    }
    const results = (await Promise.all(own.map((unit) => run.take(unit)))).flat();
    const failed = gather(results, this.policy).filter(({ pass }) => pass === false);
    return {
      failure:
        failed.map((rung) => `Design Gate: ${printable(rung.id)}\n${describeFailure(rung, this.place)}`).join('\n\n') ||
        undefined,
    };
  }

  /** The plan is the tests that Jest selected: one that never reached the engine is a failure. */
  private async accountFor(run: Run, { testResults, wasInterrupted }: AllResults): Promise<void> {
    if (wasInterrupted)
      run.errors.push({ code: 'cancelled', text: 'Jest was interrupted. Run again for a whole verdict.' });
    const { units, stories } = await this.catalogue.storybook();
    const silent = testResults
      .flatMap((file) => storiesTestedIn(file, stories))
      .filter((fitting) => !fitting.some(({ id }) => this.announced.has(id)))
      .flat();
    const text =
      'Jest selected this story, but its test never reached the gate. Mend the failure that Jest shows, or run `npx design-gate init` to add the hook.';
    for (const unit of units) if (silent.some(({ id }) => id === unit.story)) run.miss(unit, text);
    if (!this.announced.size && !silent.length && !this.jest.shard)
      run.errors.push({ code: 'no-match', text: 'Jest selected no story. Check the tags and patterns.' });
  }
}
