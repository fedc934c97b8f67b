import { shownIn, type Shown } from './shown';
import { lettersOf } from './story-file';

export interface Context {
  /** The story's own name. */
  story: string;
  /** The name of its meta's `component`. */
  own?: string;
  isOwn(one: Shown): boolean;
  isConnected(one: Shown): boolean;
}

/**
 * The one instance that a story shows. There is none in a gallery, beside other content, or where the story is about a
 * part of it. Wrappers are passed only for a component that the story is about, as one of them may be the real subject.
 */
export function subjectOf(shown: Shown[], context: Context, isWrapped = false): Shown | undefined {
  const [only, ...others] = shown;
  if (!only || others.length) return undefined;
  if (!only.component) return subjectOf(only.children, context, isWrapped);
  const story = lettersOf(context.story).replace(/^story/, '');
  const [name, own] = [lettersOf(only.name), lettersOf(context.own ?? '')];
  const parts = only.children.flatMap(shownIn).filter(({ component }) => component);
  const isOfPart = story !== name && parts.some((part) => lettersOf(part.name) === story);
  if (isOfPart) return undefined;
  if (context.isOwn(only) || story === name) return only;
  // Such as a ButtonGroup or an IconButton among the stories of Button.
  const isKin = !!own && (name.includes(own) || own.includes(name));
  const isOnItsOwn = !isWrapped && (own ? !parts.length : true);
  if (context.isConnected(only)) return isKin || isOnItsOwn ? only : undefined;
  return isKin ? undefined : subjectOf(only.children, context, true);
}
