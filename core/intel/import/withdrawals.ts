import type { Signature } from '../model.js';
import type { ImportedSignature } from './imported.js';

export interface KnownSignature
  extends Pick<Signature, 'id' | 'pattern_type' | 'pattern_value' | 'ioc_type' | 'source' | 'enabled'> {
  readonly origin: string | null;
}

export type Switched = Pick<KnownSignature, 'id' | 'enabled' | 'source' | 'origin'>;

/** The source tells what a feed switched off from what a person did, so that no import undoes a person's choice. */
export const withdrawnSource = (source: string) => `${source}:withdrawn`;

/** The stored signatures that a document switches off, or on again. */
export class Withdrawals {
  private readonly changes = new Map<string, Switched>();
  private readonly upheld = new Set<string>();

  constructor(private readonly source: string) {}

  get switched(): Switched[] {
    return [...this.changes.values()];
  }

  /** One listing in force outweighs any that are not. */
  compare(stored: KnownSignature, { enabled = true, origin }: ImportedSignature): void {
    const { id } = stored;
    const withdrawn = withdrawnSource(this.source);
    if (enabled) {
      if (this.upheld.has(id)) return;
      this.upheld.add(id);
      this.changes.delete(id);
      if (stored.enabled || stored.source !== withdrawn) return;
      this.changes.set(id, { id, enabled, source: this.source, origin: origin ?? null });
    } else if (stored.enabled && stored.source === this.source && !this.upheld.has(id)) {
      // Another feed's indicator for the same value says nothing about this one.
      if (stored.origin !== null && stored.origin !== origin) return;
      this.changes.set(id, { id, enabled, source: withdrawn, origin: stored.origin });
    }
  }
}
