import React, { createContext, useContext, type ReactElement } from 'react';
import type { Source } from '../../src/model/change';
import { placeOf } from '../../src/wording/notes';

/** Opens a line in the user's editor. Only `storybook dev` can. */
export const OpenInEditor = createContext<((source: Source) => void) | undefined>(undefined);

export function SourceLink({ source }: { source: Source }): ReactElement {
  const open = useContext(OpenInEditor);
  const place = <code>{placeOf(source)}</code>;
  return (
    <p className="dg-source dg-muted">
      {open ? (
        <a
          href={`#${source.file}`}
          title="Open in your editor"
          onClick={(event) => (event.preventDefault(), open(source))}
        >
          {place}
        </a>
      ) : (
        place
      )}
    </p>
  );
}
