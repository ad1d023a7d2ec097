import type { ImportedIntel } from '../../core/intel/import/imported.js';

export type * from '../../core/intel/import/imported.js';

export interface IntelDocument {
  readonly text: string;
  /** Stands in as the campaign of indicators that have none. */
  readonly name: string;
}

/** Reads one format. The host validates, merges and deduplicates what it gives. */
export interface IntelImporter {
  /** Throws when the document as a whole cannot be read. */
  read(document: IntelDocument): ImportedIntel | Promise<ImportedIntel>;
}
