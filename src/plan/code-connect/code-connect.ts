import { posix } from 'node:path';
import { groupBy } from '../../model/group';
import type { Scalars } from '../../model/rung';
import { listFiles } from '../../project/impact/files';
import type { Project } from '../../project/project';
import { chooseLink, type Choice } from './choose';
import { readConnections, type Connection, type Problem } from './connections';
import { Modules } from './modules';
import { findConnectFiles } from './scopes';
import type { Component, Shown } from './shown';
import { lettersOf, StoryFile } from './story-file';
import { subjectOf } from './subject';

const STORY_FILE = /\.(stories|story)\.([cm]?[jt]sx?|svelte)$/;
const DECLARED_TAG =
  /(?:customElement\(|\.define\(|\b(?:tag|tagName|selector)\s*[:=])\s*['"`]([a-z\d]+(?:-[a-z\d]+)+)/g;

export interface Summary {
  links: number;
  /** The story files that one of them serves. */
  storyFiles: number;
  problems: Problem[];
  /** The links whose component no story shows alone. */
  unjoined: Problem[];
}

/** `damaged` is a file that may hold the story's link, and cannot be read. */
export type Connected = Choice | { kind: 'damaged'; problem: Problem };

/** A project's Code Connect files, joined to its stories. */
export class CodeConnect {
  private readonly modules: Modules;
  private readonly connections: Connection[] = [];
  private readonly problems: Problem[];
  /** The words in each file that cannot be read, or whose config cannot. */
  private readonly damaged: { problem: Problem; words: Set<string> }[] = [];
  private readonly storyFiles = new Map<string, StoryFile>();
  private readonly byName: Map<string, Connection[]>;

  constructor(project: Project) {
    this.modules = new Modules(project, listFiles(project));
    const { files, problems } = findConnectFiles(project, this.modules);
    this.problems = problems;
    for (const [file, scope] of files) {
      const read = scope.problem?.isDamage ? [] : readConnections(file, scope);
      const own = read.flatMap((one) => ('url' in one ? [] : [one]));
      this.connections.push(...read.filter((one) => 'url' in one));
      this.problems.push(...own);
      const problem = [scope.problem, ...own].find((one) => one?.isDamage);
      if (problem) this.damaged.push({ problem, words: new Set(this.modules.textOf(file).match(/[\w-]+/g)) });
    }
    this.byName = groupBy(this.connections, (one) => this.namesOf(one));
  }

  private tagOf({ tag, definition }: Component): string | undefined {
    if (tag ?? !definition) return tag;
    const [only, ...others] = this.modules.textOf(definition?.file ?? '').matchAll(DECLARED_TAG);
    return others.length ? undefined : only?.[1];
  }

  private namesOf(component: Component): string[] {
    return [component.definition?.name, this.tagOf(component)].flatMap((name) => name ?? []);
  }

  private isSame(a: Component, b: Component): boolean {
    if (!a.definition || !b.definition) return !!this.tagOf(a) && this.tagOf(a) === this.tagOf(b);
    return a.definition.file === b.definition.file && a.definition.name === b.definition.name;
  }

  private connectionsOf({ component }: Shown): Connection[] {
    if (!component) return [];
    const near = [...new Set(this.namesOf(component).flatMap((name) => this.byName.get(name) ?? []))];
    const same = near.filter((other) => this.isSame(component, other));
    const own = component.definition;
    if (same.length || !own || own.name === 'default') return same;
    // Where one side is in a package of the project that is only built, the name must do, if only one component has it.
    const namesakes = near.filter(({ definition }) => {
      const files = [own.file, definition?.file ?? ''];
      return (
        definition?.name === own.name &&
        !files.every((file) => this.modules.fileAt(file)) &&
        !files.some((file) => this.modules.isForeign(file))
      );
    });
    return new Set(namesakes.map(({ definition }) => definition?.file)).size === 1 ? namesakes : [];
  }

  private damageOf({ name, component = {} }: Shown): Problem | undefined {
    const names = [name, ...this.namesOf(component)]
      .filter((one) => one !== 'default')
      .map((one) => one.replace(/.*\./, ''));
    return this.damaged.find(({ words }) => names.some((one) => words.has(one)))?.problem;
  }

  private storyFileAt(path: string): StoryFile {
    const file = this.storyFiles.get(path) ?? new StoryFile(this.modules, path);
    this.storyFiles.set(path, file);
    return file;
  }

  private subjectOf(file: StoryFile, story: string, args: Scalars): Shown | undefined {
    const own = file.component;
    return subjectOf(file.shownBy(story, args), {
      story,
      own: own?.name,
      isOwn: ({ component }) => !!component && !!own?.component && this.isSame(component, own.component),
      isConnected: (one) => this.connectionsOf(one).length > 0 || !!this.damageOf(one),
    });
  }

  /** An index before Storybook 9 has no `exportName`, and the id is made from it. */
  linkFor(story: { id: string; importPath: string; exportName?: string }, args: Scalars): Connected | undefined {
    if (!this.connections.length && !this.damaged.length) return undefined;
    const file = this.storyFileAt(posix.normalize(story.importPath));
    const wanted = lettersOf(story.exportName ?? story.id.replace(/.*--/, ''));
    const name =
      file.names.find((one) => one === story.exportName) ?? file.names.find((one) => lettersOf(one) === wanted);
    const subject = name === undefined ? undefined : this.subjectOf(file, name, args);
    if (!subject) return undefined;
    const problem = this.damageOf(subject);
    return problem ? { kind: 'damaged', problem } : chooseLink(this.connectionsOf(subject), subject);
  }

  summarise(): Summary {
    const paths = this.connections.length ? this.modules.files.filter((file) => STORY_FILE.test(file)) : [];
    const served = paths.map((path) => {
      const file = this.storyFileAt(path);
      return file.names
        .flatMap((name) => this.subjectOf(file, name, {}) ?? [])
        .flatMap((subject) => this.connectionsOf(subject));
    });
    const joined = new Set(served.flat());
    const unjoined = this.connections
      .filter((one) => !joined.has(one))
      .map(({ file, line, definition, tag }) => ({
        file,
        line,
        text: `no story shows one ${definition ? definition.name.replace('default', definition.file) : `<${tag}>`} alone`,
      }));
    return {
      links: this.connections.length,
      storyFiles: served.filter(({ length }) => length).length,
      problems: this.problems,
      unjoined,
    };
  }
}
