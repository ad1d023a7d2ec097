import { StoreUnavailable } from './store-unavailable.js';

const UNREACHABLE = 'cannot be reached';

/** By SQLSTATE, or by its class. The server's own words are left out, as they can quote data. */
const CAUSES: Readonly<Record<string, string>> = {
  '08': UNREACHABLE,
  '25006': 'is read-only',
  '25P03': 'ended a transaction that stalled',
  '28': 'refused the user name or password',
  '3D000': 'does not exist: create it with createdb',
  '3F000': 'has no schema that this user may create tables in',
  '40': 'kept meeting deadlocks',
  '42501': 'does not give this user the rights that svc needs',
  '53': 'is out of memory or other resources',
  '53100': 'cannot grow: the disk is full',
  '53300': 'has too many connections',
  '55P03': 'is locked by another process',
  '57': 'is starting or stopping',
  '57014': 'cancelled the query',
  '58': 'cannot be read or written: the disk is full or failing',
  XX: 'is damaged',
};

/** pg and knex give these no code. */
const LOST_CONNECTION = /Connection terminated|not queryable|timeout expired|Timeout acquiring a connection/;
const NO_PASSWORD = /SASL: /;
const TLS = /\bSSL\b|certificate/;

function causeOf(error: Error & { code?: unknown }): string | undefined {
  const code = String(error.code);
  if ('severity' in error) return CAUSES[code] ?? CAUSES[code.slice(0, 2)];
  if ('path' in error) return `needs the file ${error.path}, which cannot be read (${code})`;
  if ('syscall' in error || error instanceof AggregateError || code === 'ECONNRESET') return `${UNREACHABLE} (${code})`;
  if (error.name === 'InputError') return undefined;
  if (LOST_CONNECTION.test(error.message)) return UNREACHABLE;
  if (NO_PASSWORD.test(error.message)) return CAUSES['28'];
  return TLS.test(error.message) ? `${UNREACHABLE} over TLS: ${error.message}` : undefined;
}

/** A `StoreUnavailable` for a fault of the server or of the way to it, and any other error as it is. */
export function explained(error: unknown): unknown {
  const cause = error instanceof Error && !(error instanceof StoreUnavailable) && causeOf(error);
  return cause ? new StoreUnavailable(`The database ${cause}`, { cause: error }) : error;
}
