/** One way to read a file. Every offset in it leads back to a line of the file as saved. */
export interface TextView {
  /** Invisible characters are gone, look-alike letters are folded, and every line ends in `\n`. */
  readonly text: string;
  /** What was undone to get this text, outermost first. Empty for the file's own text. */
  readonly encodings: readonly string[];
  /** For decoded text: where in the file's own view it was encoded. */
  readonly origin?: number;
  /** The 1-based line of the file that holds the text at this offset. */
  lineAt(offset: number): number;
}
