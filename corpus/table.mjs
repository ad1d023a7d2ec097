import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';

/** The rows of a tab-separated file, by its header's names, among which must be the `required` ones. */
export function readTable(path, required = []) {
  const columns = (header) => {
    const missing = required.find((column) => !header.includes(column));
    if (missing) throw new Error(`it has no column "${missing}"`);
    return header;
  };
  const bytes = readFileSync(path);
  try {
    return parse(bytes, {
      delimiter: '\t',
      record_delimiter: ['\r\n', '\n', '\r'],
      columns,
      quote: false,
      bom: true,
      trim: true,
      skip_empty_lines: true,
    });
  } catch (cause) {
    throw new Error(`${path}: ${cause.message}`, { cause });
  }
}
