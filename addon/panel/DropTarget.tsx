import React, { useState, type DragEvent, type ReactElement, type ReactNode } from 'react';
import { Themed } from './Themed';

/** The panel's root, which takes dropped files where it is given `onFiles`. */
export function DropTarget({
  onFiles,
  hint,
  children,
}: {
  onFiles?(files: File[]): void;
  hint: string;
  children: ReactNode;
}): ReactElement {
  const [dragging, setDragging] = useState(false);
  const takes = (event: DragEvent): boolean => !!onFiles && event.dataTransfer.types.includes('Files');
  return (
    <Themed
      onDragOver={(event) => {
        if (!takes(event)) return;
        event.preventDefault();
        setDragging(true);
      }}
      onDragLeave={() => setDragging(false)}
      onDrop={(event) => {
        if (!takes(event)) return;
        event.preventDefault();
        setDragging(false);
        if (event.dataTransfer.files.length) onFiles?.([...event.dataTransfer.files]);
      }}
    >
      {dragging && <div className="dg-drop">{hint}</div>}
      {children}
    </Themed>
  );
}
