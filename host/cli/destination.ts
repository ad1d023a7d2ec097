import { resolve } from 'node:path';
import { InputError } from '../../core/input-error.js';
import { choice } from './commands/svc-command.js';
import { Output } from './output.js';

const FORMATS = ['text', 'json', 'jsonl', 'sarif', 'markdown', 'html'] as const;

export interface Report {
  readonly format: (typeof FORMATS)[number];
  readonly output: Output;
}

/** What `--format` and `--output` ask for, and what `--report` adds. */
export interface Destination extends Report {
  readonly further: readonly Report[];
}

interface Flags {
  readonly format: string;
  readonly outputFile?: string;
  readonly reports: readonly string[];
}

function parseReport(written: string) {
  const [, format, file] = /^([^=]+)=(.+)$/s.exec(written) ?? [];
  if (!format || !file) throw new InputError('invalid', `--report takes FORMAT=FILE; not "${written}"`);
  return { format: choice('--report', format, FORMATS), file };
}

export function destinationOf({ format, outputFile = '-', reports }: Flags, inputs: readonly string[]): Destination {
  const further = reports.map(parseReport);
  const files = [outputFile, ...further.map(({ file }) => file)];
  const shared = files.find((file, index) => files.findIndex((other) => resolve(other) === resolve(file)) < index);
  if (shared !== undefined) {
    throw new InputError('invalid', `two reports would go to ${shared === '-' ? 'standard output' : shared}`);
  }
  return {
    format: choice('--format', format, FORMATS),
    output: new Output(outputFile, inputs),
    further: further.map((report) => ({ format: report.format, output: new Output(report.file, inputs) })),
  };
}
