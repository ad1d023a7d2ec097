import { timingSafeEqual } from 'node:crypto';
import type { Settings } from '../../config/schema.js';
import { type ApiKey, hashKey, type Role } from '../../core/access/api-key.js';
import { permits } from '../../core/access/permissions.js';
import type { Store } from '../../core/store/store.js';
import type { Actor, Signed } from '../../core/team/review.js';
import { maskSecrets } from '../../core/text/evidence.js';
import type { Logger } from '../contracts/index.js';
import { inject, injectable } from '../runtime/injection.js';
import { LOGGER, SETTINGS, STORE } from '../runtime/tokens.js';

export interface Caller {
  /** Null while the service has no keys. */
  readonly id: string | null;
  readonly role: Role;
  /** Of a stored key. */
  readonly name?: string;
  readonly revoked?: boolean;
}

/** The key whose own scans of a machine, and requests for review, are all that it reads. Or it could piece the fleet together. */
export const confinedTo = ({ id, role }: Caller): string | undefined =>
  permits(role, 'audit:read') ? undefined : (id ?? '');

export const actorOf = ({ id, name }: Caller): Actor => ({ key_id: id, name: name ?? id });

export const signedBy = (caller: Caller, reason: string): Signed => ({
  ...actorOf(caller),
  at: new Date().toISOString(),
  reason: maskSecrets(reason),
});

/** `last_used` is written no more often than this, so that reading does not mean writing. */
const LAST_USED_PRECISION_MS = 60_000;

@injectable()
export class Authenticate {
  constructor(
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(STORE) private readonly store: Store,
    @inject(LOGGER) private readonly logger: Logger,
  ) {}

  /** Revoked keys count, so revoking the last one never reopens the service. */
  async isOpen(): Promise<boolean> {
    return this.settings.api.keys.length === 0 && !(await this.store.keys.any());
  }

  /** Asks the database every time, so that a revocation holds at once. Only hashes are compared, which leaks nothing by its timing. */
  async run(rawKey: string): Promise<Caller | 'missing' | 'unknown'> {
    if (await this.isOpen()) return { id: null, role: 'admin' };
    if (rawKey === '') return 'missing';
    const hash = hashKey(rawKey);
    const configured = this.settings.api.keys.findIndex((key) =>
      timingSafeEqual(Buffer.from(hashKey(key)), Buffer.from(hash)),
    );
    if (configured !== -1) return { id: `config-${configured + 1}`, role: 'admin' };
    const key = await this.store.keys.byHash(hash);
    if (!key) return 'unknown';
    if (key.is_active) this.noteUse(key);
    return { id: key.id, name: key.name, role: key.role, revoked: !key.is_active };
  }

  private noteUse({ id, last_used }: ApiKey): void {
    if (last_used !== null && Date.now() - Date.parse(last_used) < LAST_USED_PRECISION_MS) return;
    this.store.keys
      .touch(id)
      .catch((error: unknown) => this.logger.warn("A key's use could not be noted", { id, cause: String(error) }));
  }
}
