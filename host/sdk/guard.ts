import { whyUnexamined } from '../../core/findings/scan.js';
import { reaches, VERDICTS, type Verdict } from '../../core/findings/verdict.js';
import type { ScanResult } from '../../core/reports/scan-result.js';
import { printable } from '../../core/text/evidence.js';
import { refuseUnknown, SCAN_OPTIONS } from './arguments.js';
import { scan, scanFile } from './scan.js';
import { ScanError } from './scan-error.js';
import type { FileOptions, Scanner, ScanOptions } from './types.js';

export type BlockingLevel = Exclude<Verdict, 'CLEAN'>;

export interface GuardOptions extends FileOptions {
  /** The mildest verdict that is blocked. `SUSPICIOUS` unless given. */
  readonly blockOn?: BlockingLevel;
  /** `true` lets a scan pass that left something unread, or in which a layer failed or none ran. */
  readonly allowIncomplete?: boolean;
  /** A `Client`, to scan on a server. This process, unless given. */
  readonly scanner?: Scanner;
}

export class SkillBlockedError extends Error {
  override readonly name = 'SkillBlockedError';

  constructor(
    readonly reason: 'verdict' | 'incomplete',
    readonly result: ScanResult,
  ) {
    const why = reason === 'verdict' ? `is ${result.verdict} (risk ${result.risk_score})` : 'was not scanned in full';
    super(`${printable(result.target)} ${why}`);
  }
}

/** Gives the result of a skill that may be used, and throws a `SkillBlockedError` for any other. */
export class Guard {
  readonly #blockOn: Verdict;
  readonly #allowIncomplete: boolean;
  readonly #scanner: Scanner;
  readonly #options: FileOptions;

  constructor({
    blockOn = 'SUSPICIOUS',
    allowIncomplete,
    scanner = { scan, scanFile },
    ...options
  }: GuardOptions = {}) {
    refuseUnknown(options, ['blockOn', 'allowIncomplete', 'scanner', ...SCAN_OPTIONS]);
    // A misspelt level would otherwise block nothing.
    const levels = VERDICTS.filter((verdict) => verdict !== 'CLEAN');
    const level = levels.find((verdict) => verdict === String(blockOn).toUpperCase());
    if (level === undefined) throw new ScanError('invalid', `blockOn takes ${levels.join(', ')}; not "${blockOn}"`);
    this.#blockOn = level;
    this.#allowIncomplete = allowIncomplete === true;
    this.#scanner = scanner;
    this.#options = options;
  }

  async check(text: string, options?: ScanOptions): Promise<ScanResult> {
    return this.enforce(await this.#scanner.scan(text, { ...this.#options, ...options }));
  }

  async checkFile(path: string, options?: FileOptions): Promise<ScanResult> {
    return this.enforce(await this.#scanner.scanFile(path, { ...this.#options, ...options }));
  }

  /** Judges a result that you already have. */
  enforce(result: ScanResult): ScanResult {
    if (reaches(result.verdict, this.#blockOn)) throw new SkillBlockedError('verdict', result);
    const examined = result.coverage.complete && whyUnexamined(result.coverage) === undefined;
    if (!examined && !this.#allowIncomplete) throw new SkillBlockedError('incomplete', result);
    return result;
  }
}
