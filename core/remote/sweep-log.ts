import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { VERDICTS, type Verdict } from '../findings/verdict.js';
import { InputError } from '../input-error.js';
import { causeOf } from '../skill/member.js';
import { jsonFields } from './json.js';

export interface Swept {
  readonly reference: string;
  /** All that the verdict depends on. Null when the scan was incomplete. */
  readonly stamp: string | null;
  readonly verdict: Verdict;
}

/** A line that an interruption cut short costs one more scan of its skill. */
function entriesIn(line: string): Swept[] {
  try {
    const { reference, stamp, verdict: written } = jsonFields(JSON.parse(line));
    const verdict = VERDICTS.find((known) => known === written);
    if (typeof reference !== 'string' || !verdict) return [];
    return [{ reference, stamp: typeof stamp === 'string' ? stamp : null, verdict }];
  } catch {
    return [];
  }
}

const lineOf = (entry: Swept) => `${JSON.stringify(entry)}\n`;

/** The last scan of each skill of a registry: a line each, written at once, so a sweep may end at any moment. */
export class SweepLog {
  readonly #entries: ReadonlyMap<string, Swept>;

  constructor(private readonly file: string) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n');
      this.#entries = new Map(lines.flatMap(entriesIn).map((entry) => [entry.reference, entry]));
      // Rewritten without the lines that later ones replace, or it would grow with every sweep.
      const compacted = `${file}.${process.pid}`;
      writeFileSync(compacted, [...this.#entries.values()].map(lineOf).join(''));
      renameSync(compacted, file);
    } catch (cause) {
      const message = `cannot keep the sweep's state in ${file} (SVC_REGISTRY_STATE_DIR): ${causeOf(cause)}`;
      throw new InputError('invalid', message, { cause });
    }
  }

  /** The verdict of an earlier sweep, if it still holds. */
  verdictFor(reference: string, stamp: string | null): Verdict | undefined {
    const entry = this.#entries.get(reference);
    return stamp !== null && entry?.stamp === stamp ? entry.verdict : undefined;
  }

  add(entry: Swept): void {
    appendFileSync(this.file, lineOf(entry));
  }
}
