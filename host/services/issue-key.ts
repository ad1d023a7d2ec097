import { hashKey, newKeyId, newRawKey, type Role } from '../../core/access/api-key.js';
import type { Store } from '../../core/store/store.js';
import { inject, injectable } from '../runtime/injection.js';
import { STORE } from '../runtime/tokens.js';

@injectable()
export class IssueKey {
  constructor(@inject(STORE) private readonly store: Store) {}

  /** The only time that the raw key exists on our side. */
  async run(name: string, role: Role) {
    const raw_key = newRawKey();
    const { id, created_at } = await this.store.keys.create({ id: newKeyId(), name, role, key_hash: hashKey(raw_key) });
    return { id, name, role, raw_key, created_at };
  }
}
