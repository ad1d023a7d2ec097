import type { Publisher, Signature } from './model.js';

/** A record with the name of the campaign that it belongs to. */
export type Attributed<T> = T & { readonly campaign: string | null };

export interface IntelRevision {
  /** Changes with every write. */
  readonly id: string;
  readonly source: 'built-in' | 'database';
  /** ISO 8601: when the intelligence last changed. */
  readonly updated_at: string;
}

/**
 * The enabled signatures, asked for and never listed: there may be hundreds of thousands.
 * Arguments and answers are plain data, because a worker thread calls this across a port.
 */
export interface Intelligence {
  revision(): Promise<IntelRevision>;
  /** The indicator signatures filed under any of these keys. See `lookupKeys`. */
  lookup(keys: readonly string[]): Promise<readonly Attributed<Signature>[]>;
  /** The signatures that are matched against text. Compile them once for each revision. */
  patterns(): Promise<readonly Attributed<Signature>[]>;
  publishers(handles: readonly string[]): Promise<readonly Attributed<Publisher>[]>;
}
