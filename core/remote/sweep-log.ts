import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { VERDICTS, type Verdict } from '../findings/verdict.js';
import { InputError } from '../input-error.js';
import { causeOf } from '../skill/member.js';
import { writeWhole } from '../write-whole.js';
import { jsonFields } from './json.js';

/** What is remembered of a scan. */
export interface Standing {
  readonly verdict: Verdict;
  /** Policy, a ban or the lock blocked it. */
  readonly barred?: boolean;
}

export interface SweepStamp {
  readonly reference: string;
  /** All that the decision depends on. Null when the scan is not to be relied on again. */
  readonly stamp: string | null;
}

type Swept = Standing & SweepStamp;

/** A line that an interruption cut short costs one more scan of its skill. */
function entriesIn(line: string): Swept[] {
  try {
    const { reference, stamp, verdict: written, barred } = jsonFields(JSON.parse(line));
    const verdict = VERDICTS.find((known) => known === written);
    if (typeof reference !== 'string' || !verdict) return [];
    return [
      { reference, stamp: typeof stamp === 'string' ? stamp : null, verdict, ...(barred === true && { barred }) },
    ];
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
      writeWhole(file, [...this.#entries.values()].map(lineOf).join(''), { mode: 0o666 });
    } catch (cause) {
      const message = `cannot keep the sweep's state in ${file} (SVC_REGISTRY_STATE_DIR): ${causeOf(cause)}`;
      throw new InputError('invalid', message, { cause });
    }
  }

  /** What an earlier sweep found, if it still holds. */
  standingOf(reference: string, stamp: string | null): Standing | undefined {
    const entry = this.#entries.get(reference);
    return stamp !== null && entry?.stamp === stamp ? entry : undefined;
  }

  add(entry: Swept): void {
    appendFileSync(this.file, lineOf(entry));
  }
}
