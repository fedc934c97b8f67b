import type { Rung } from '../../model/rung';
import { wordsIn } from '../../model/variables';

/** What a rung calls its mode: its name, its globals and its colour scheme, each as words. */
export const saidBy = ({ mode, colorScheme, rules }: Rung): string[][] =>
  [mode, ...Object.values(rules.globals ?? {}), colorScheme]
    .flatMap((text) => (typeof text === 'string' ? [wordsIn(text)] : []))
    .filter(({ length }) => length);

/** The words of a mode that not all the modes of its collection have. */
export const ownWordsOf = (mode: string, modes: string[]): string[] =>
  wordsIn(mode).filter((word) => modes.length < 2 || !modes.every((other) => wordsIn(other).includes(word)));

function onlyBest(modes: string[], scoreOf: (mode: string) => number): string | undefined {
  const [best, next] = modes.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  return best && (!next || scoreOf(best) > scoreOf(next)) ? best : undefined;
}

/**
 * Which of one collection's modes is meant. `compact dark` names "Compact" in one and "SDS Dark" in another, and `dark`
 * names "Dark" sooner than "Dark high contrast".
 */
export function modeNamed(said: string[][], modes: string[]): string | undefined {
  const spelt = (words: string[]): string | undefined =>
    onlyBest(
      modes.filter((mode) => ownWordsOf(mode, modes).every((word) => words.includes(word))),
      (mode) => ownWordsOf(mode, modes).length,
    );
  const begun = (words: string[]): string | undefined =>
    onlyBest(
      modes.filter((mode) => words.every((word) => wordsIn(mode).includes(word))),
      (mode) => -wordsIn(mode).length,
    );
  const isSaid = (mode: string | undefined): boolean =>
    !!mode && wordsIn(mode).some((word) => said.flat().includes(word));
  return [spelt(said.flat()), ...said.flatMap((words) => [spelt(words), begun(words)])].find(isSaid);
}
