import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { firstLine } from '../../model/errors';
import type { Scalars } from '../../model/rung';
import { listFiles } from '../../project/impact/files';
import { posixPath, type Project } from '../../project/project';
import { bare, literalOf, nameOf, nodesIn, propertiesOf } from '../../project/script';
import { chooseLink, type ConnectedLink } from './choose';
import { firstTagIn, readConnections, type Component, type Connection, type Problem, type Scope } from './connections';
import { Modules, type Definition } from './modules';

const CONNECT_FILE = /\.figma(\.template)?\.[cm]?[jt]sx?$|\.figma\.batch\.json$/;
const STORY_FILE = /\.(stories|story)\.([cm]?[jt]sx?|svelte)$/;

const globs = z.array(z.string()).optional();
const settings = z.object({
  codeConnect: z
    .object({ include: globs, exclude: globs, documentUrlSubstitutions: z.record(z.string(), z.string()).default({}) })
    .prefault({}),
});
type Settings = z.infer<typeof settings>['codeConnect'];

export interface Summary {
  links: number;
  /** The story files that one of them serves. */
  storyFiles: number;
  problems: Problem[];
}

/** A project's Code Connect files, joined to its stories. */
export class CodeConnect {
  private readonly modules: Modules;
  private readonly connections: Connection[] = [];
  private readonly problems: Problem[] = [];
  private readonly byStoryFile = new Map<string, Connection[]>();

  constructor(project: Project) {
    this.modules = new Modules(project, listFiles(project));
    const { files } = this.modules;
    const configs = files
      .filter((file) => posix.basename(file) === 'figma.config.json')
      .sort((a, b) => b.length - a.length);
    const scopes = configs.map((file) => ({ folder: posix.dirname(file), ...this.settingsIn(file) }));
    const inside = (folder: string, file: string): string =>
      posixPath(join(project.root, folder), join(project.root, file));
    for (const file of files.filter((one) => /\.([cm]?[jt]sx?|json)$/.test(one))) {
      const scope = scopes.find(({ folder }) => !inside(folder, file).startsWith('..'));
      const { folder = '.', include, exclude = [], documentUrlSubstitutions: substitutions = {} } = scope ?? {};
      const isIn = (patterns: string[]): boolean => picomatch.isMatch(inside(folder, file), patterns, { dot: true });
      const mayConnect = (): boolean => !!include && /figma\.connect\(|^\/\/\s*url=/m.test(this.modules.textOf(file));
      if (!CONNECT_FILE.test(file) && !include) continue;
      if (
        (include && !isIn(include)) ||
        (exclude.length && isIn(exclude)) ||
        !(CONNECT_FILE.test(file) || mayConnect())
      )
        continue;
      this.read(file, { modules: this.modules, folder, substitutions });
    }
  }

  private settingsIn(file: string): Partial<Settings> {
    try {
      return settings.parse(JSON.parse(this.modules.textOf(file))).codeConnect;
    } catch (error) {
      const why = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, ' ') : firstLine(error);
      this.problems.push({ file, line: 1, text: `it cannot be read (${why})` });
      return {};
    }
  }

  private read(file: string, scope: Scope): void {
    for (const one of readConnections(file, scope))
      if ('url' in one) this.connections.push(one);
      else this.problems.push(one);
  }

  /** The `component` of a story file's meta. With none, it is the custom element that the file shows first. */
  private componentOf(file: string): Component {
    const { modules } = this;
    try {
      const metas = modules.parse(file).flatMap(nodesIn).map(propertiesOf);
      const named = metas
        .flatMap((meta) => meta.get('component') ?? [])
        .find((node) => !/\s/.test(String(literalOf(node) ?? '')));
      const name = named && nameOf(bare(named));
      if (!name) return { tag: firstTagIn(modules.textOf(file)) };
      return literalOf(named) ? { tag: name } : { definition: modules.local(file, name) };
    } catch {
      return {};
    }
  }

  private tagOf({ tag, definition }: Component): string | undefined {
    const declared = /(?:customElement\(|\.define\(|\b(?:tag|tagName|selector)\s*[:=])\s*['"`]([a-z\d]+(?:-[a-z\d]+)+)/;
    return tag ?? (definition && declared.exec(this.modules.textOf(definition.file))?.[1]);
  }

  private connectionsFor(storyFile: string): Connection[] {
    const known = this.byStoryFile.get(storyFile);
    if (known || !this.connections.length) return known ?? [];
    const own = this.componentOf(storyFile);
    const isFound = ({ file }: Definition): boolean => !!this.modules.fileAt(file);
    const ways: ((other: Connection) => unknown)[] = [
      ({ definition }) =>
        definition && own.definition?.file === definition.file && own.definition.name === definition.name,
      (other) => (own.tag ?? other.tag) && this.tagOf(own) && this.tagOf(own) === this.tagOf(other),
      // Where one side is in a package that is only built, the name must do.
      ({ definition }) =>
        definition &&
        own.definition?.name === definition.name &&
        definition.name !== 'default' &&
        !(isFound(definition) && isFound(own.definition)),
    ];
    const found = ways.map((way) => this.connections.filter(way)).find(({ length }) => length) ?? [];
    this.byStoryFile.set(storyFile, found);
    return found;
  }

  linkFor(importPath: string, args: Scalars): ConnectedLink | undefined {
    return chooseLink(this.connectionsFor(posix.normalize(importPath)), args);
  }

  summarise(): Summary {
    const served = this.modules.files.filter((file) => STORY_FILE.test(file)).map((file) => this.connectionsFor(file));
    const joined = new Set(served.flat());
    const unjoined = this.connections
      .filter((one) => !joined.has(one))
      .map(({ file, line, definition, tag }) => ({
        file,
        line,
        text: `no story file has ${definition ? definition.name.replace('default', definition.file) : `<${tag}>`} as its component`,
      }));
    return {
      links: this.connections.length,
      storyFiles: served.filter(({ length }) => length).length,
      problems: [...this.problems, ...unjoined],
    };
  }
}
