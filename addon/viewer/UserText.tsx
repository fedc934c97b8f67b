import React, { type ReactElement } from 'react';

const RTL = String.raw`\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}`;
const COLOUR = String.raw`#[\da-f]{6}(?:[\da-f]{2})?\b`;
/** Kept on one line, since a browser breaks after any hyphen. */
const TOKEN_START = String.raw`--\w`;

/** A colour; the start of a token's name; a quotation with right-to-left letters in it; or a run of such words. */
const PIECE = new RegExp(
  String.raw`(${COLOUR}|${TOKEN_START}|(?<=^|[\s(])"[^"]*[${RTL}][^"]*"|[${RTL}](?:[${RTL}\p{M}\d ]*[${RTL}\p{M}])?)`,
  'u',
);

/** Text that holds users' words. Colours get a swatch. Right-to-left pieces are isolated, or "a → b" would read "b → a". */
export const UserText = ({ text }: { text: string }): ReactElement => (
  <>
    {text.split(PIECE).map((piece, at) => {
      if (at % 2 === 0) return piece;
      if (!/^[#-]/.test(piece)) return <bdi key={at}>{piece}</bdi>;
      return (
        <span key={at} className="dg-unbroken">
          {piece.startsWith('#') && <i className="dg-swatch" style={{ background: piece }} />}
          {piece}
        </span>
      );
    })}
  </>
);
