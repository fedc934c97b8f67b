import { basename, posix } from 'node:path';
import type { StoryEntry } from '../../capture/storybook/story-index';
import type { TestedFile } from './protocol';

const loosely = (name = ''): string => name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
const tagsOf = ({ tags = [] }: StoryEntry): string => tags.toSorted().join();

/** A test file is a story file, or with --index-json one that is named after its component. */
const isIn = (testFile: string, { id, importPath }: StoryEntry): boolean =>
  basename(testFile) === `${id.split('--')[0]}.test.js` ||
  testFile.replaceAll('\\', '/').endsWith(posix.join('/', importPath));

/** What is known of the stories that Jest has selected, as it runs. */
export class Selection {
  private readonly announced = new Set<string>();
  private readonly selectedTags = new Set<string>();
  private readonly waiting = new Set<StoryEntry>();
  private readonly openedFiles: string[] = [];

  get isEmpty(): boolean {
    return !this.announced.size;
  }

  openFile(path: string): void {
    this.openedFiles.push(path);
  }

  announce(storyId: string, story: StoryEntry | undefined): void {
    this.announced.add(storyId);
    if (story) this.selectedTags.add(tagsOf(story));
  }

  /**
   * The stories that Jest is sure to test, each given once. Within a file the test-runner selects by tags alone, so a
   * story with the very tags of one that was tested is selected too, whatever the project's filters are.
   */
  foresee(stories: StoryEntry[]): StoryEntry[] {
    for (const file of this.openedFiles.splice(0))
      for (const story of stories) if (isIn(file, story)) this.waiting.add(story);
    return [...this.waiting].filter((story) => this.selectedTags.has(tagsOf(story)) && this.waiting.delete(story));
  }

  /** The stories whose tests ran and never reached the gate. A name alone can fit more than one story. */
  silentIn(files: TestedFile[], stories: StoryEntry[]): StoryEntry[] {
    return files.flatMap(({ path, names }) => {
      const own = stories.filter((story) => isIn(path, story));
      const named = (tested: string): StoryEntry[] =>
        own.filter(({ name, exportName }) =>
          [name, exportName].some((known) => known && loosely(known) === loosely(tested)),
        );
      return (names?.map(named) ?? own.map((story) => [story]))
        .filter((fitting) => !fitting.some(({ id }) => this.announced.has(id)))
        .flat();
    });
  }
}
