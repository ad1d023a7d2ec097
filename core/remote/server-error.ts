/** A request to an svc server gave no result. */
export class ServerError extends Error {
  override readonly name: string = 'ServerError';

  constructor(
    message: string,
    /** Null when no whole answer came: the server was not reached, or the time ran out. */
    readonly status: number | null,
    /** The server's own words, or else the cause. */
    readonly detail: string,
  ) {
    super(message);
  }
}

/** The server asks for a longer wait than the caller allows. */
export class RateLimitError extends ServerError {
  override readonly name = 'RateLimitError';

  constructor(
    message: string,
    detail: string,
    /** In seconds. */
    readonly retryAfter: number,
  ) {
    super(message, 429, detail);
  }
}
