/** A stretch of the text that a file holds. Pieces are joined as they are, so each brings its own line breaks. */
export interface Piece {
  readonly text: string;
  /** A person who opens the file in its usual program does not see it. */
  readonly hidden?: boolean;
  /** The line of the file where it stands, if the file has lines. */
  readonly line?: number;
}

export const PARAGRAPH_BREAK = '\n\n';

export function hiddenParagraph(text: string, line?: number): Piece {
  return { text: text + PARAGRAPH_BREAK, hidden: true, line };
}
