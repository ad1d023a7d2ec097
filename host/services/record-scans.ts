import type { Scan } from '../../core/findings/scan.js';
import type { ScanOrigin } from '../../core/store/scans.js';
import type { Store } from '../../core/store/store.js';
import { inject, injectable } from '../runtime/injection.js';
import { STORE } from '../runtime/tokens.js';

const LOCAL: ScanOrigin = { key_id: null, labels: {} };

/** What happens to finished scans before anyone is told of them. */
@injectable()
export class RecordScans {
  constructor(@inject(STORE, { isOptional: true }) private readonly store?: Store) {}

  async run(scans: readonly (Scan & Partial<ScanOrigin>)[]): Promise<void> {
    await this.store?.scans.save(scans, LOCAL);
  }
}
