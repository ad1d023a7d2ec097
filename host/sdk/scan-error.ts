export type ScanErrorCode = 'missing' | 'unparsable' | 'too-large' | 'invalid' | 'conflict' | 'timeout' | 'failed';

/** No result could be given. `timeout` and `failed` are faults of the scanner; the other codes, of its input. */
export class ScanError extends Error {
  override readonly name = 'ScanError';

  constructor(
    readonly code: ScanErrorCode,
    message: string,
  ) {
    super(message);
  }
}
