import { basename, posix } from 'node:path';
import type { StoryEntry } from '../../capture/storybook/story-index';
import type { TestedFile } from './protocol';

const loosely = (name = ''): string => name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
const tagsOf = ({ tags = [] }: StoryEntry): string => tags.toSorted().join();

/** A test file is a story file, or with --index-json one that is named after its component. */
const isIn = (testFile: string, { id, importPath }: StoryEntry): boolean =>
  basename(testFile) === `${id.split('--')[0]}.test.js` ||
  testFile.replaceAll('\\', '/').endsWith(posix.join('/', importPath));

const isNamed = ({ name, exportName }: StoryEntry, tested: string): boolean =>
  [name, exportName].some((known) => known && loosely(known) === loosely(tested));

/** What is known of the stories that the runner has selected, as it runs. */
export class Selection {
  private readonly announced = new Set<string>();
  private readonly selectedTags = new Set<string>();
  private readonly waiting = new Set<StoryEntry>();
  private readonly openedFiles: TestedFile[] = [];

  get isEmpty(): boolean {
    return !this.announced.size;
  }

  openFile(file: TestedFile): void {
    this.openedFiles.push(file);
  }

  announce(storyId: string, story: StoryEntry | undefined): void {
    this.announced.add(storyId);
    if (story) this.selectedTags.add(tagsOf(story));
  }

  /**
   * The stories that are sure to be tested, each given once. Among a file's tests Storybook selects by tags alone, so a
   * story with the very tags of one that was tested is selected too, whatever the project's filters are.
   */
  foresee(stories: StoryEntry[]): StoryEntry[] {
    for (const { path, names } of this.openedFiles.splice(0)) {
      const own = stories.filter((story) => isIn(path, story));
      const fitting = names?.map((name) => own.filter((story) => isNamed(story, name)));
      for (const story of fitting?.filter(({ length }) => length === 1).flat() ?? own) this.waiting.add(story);
    }
    return [...this.waiting].filter((story) => this.selectedTags.has(tagsOf(story)) && this.waiting.delete(story));
  }

  /** The stories whose tests ran and never reached the gate. A name alone can fit more than one story. */
  silentIn(files: TestedFile[], stories: StoryEntry[]): StoryEntry[] {
    return files.flatMap(({ path, names }) => {
      const own = stories.filter((story) => isIn(path, story));
      const named = (tested: string): StoryEntry[] => own.filter((story) => isNamed(story, tested));
      return (names?.map(named) ?? own.map((story) => [story]))
        .filter((fitting) => !fitting.some(({ id }) => this.announced.has(id)))
        .flat();
    });
  }
}
