import { CsvError, parse } from 'csv-parse/sync';

const NEWLINE = 0x0a;

/**
 * Visits each record with the index of its first line. A record with broken quoting has no cells, and reading goes on
 * from the line after its first, so that one stray quote does not swallow the rows below it.
 */
export function eachRecord(
  text: string,
  delimiter: string,
  visit: (cells: string[] | undefined, line: number) => void,
): void {
  let rest = Buffer.from(`${text}\n`);
  let line = 0;
  while (rest.length > 0) {
    const firstLine = line;
    let consumed = 0;
    try {
      parse(rest, {
        delimiter,
        record_delimiter: '\n',
        trim: true,
        relax_column_count: true,
        on_record(cells: string[], { lines, bytes }) {
          visit(cells, line);
          line = firstLine + lines;
          consumed = bytes;
          return null;
        },
      });
      return;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      visit(undefined, line++);
      rest = rest.subarray(rest.indexOf(NEWLINE, consumed) + 1 || rest.length);
    }
  }
}
