import { CACHE_LIMITS, type Cache } from '../../core/cache.js';
import { sha256Of } from '../../core/digest.js';
import { maskSecrets } from '../../core/text/evidence.js';
import type { Logger, PluginContext, PluginOptions } from '../contracts/index.js';
import { causeOf } from './failure.js';

export class MemoryCache implements Cache {
  readonly #entries = new Map<string, { value: string; expiresAt: number }>();
  #size = 0;

  async get(key: string): Promise<string | undefined> {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > Date.now() ? entry.value : undefined;
  }

  async set(key: string, value: string, seconds: number): Promise<void> {
    this.#drop(key);
    this.#entries.set(key, { value, expiresAt: Date.now() + seconds * 1000 });
    this.#size += value.length;
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= CACHE_LIMITS.entries && this.#size <= CACHE_LIMITS.size) return;
      this.#drop(oldest);
    }
  }

  #drop(key: string): void {
    this.#size -= this.#entries.get(key)?.value.length ?? 0;
    this.#entries.delete(key);
  }
}

/** A value that holds a secret is never stored, and masking it would hand a plugin back something else. */
const unstored = new WeakMap<Cache, MemoryCache>();

/** One plugin's share. Keys are hashed, so their length costs nothing and what they name is not stored. */
function pluginCache(shared: Cache, plugin: string, logger: Logger): Cache {
  const own = (key: string) => sha256Of(JSON.stringify([plugin, key]));
  const carryOn = (error: unknown) => void logger.warn('The cache cannot be used', { plugin, cause: causeOf(error) });
  const memory = unstored.get(shared) ?? new MemoryCache();
  unstored.set(shared, memory);
  return {
    get: async (key) => (await memory.get(own(key))) ?? shared.get(own(key)).catch(carryOn),
    async set(key, value, seconds) {
      if (value.length > CACHE_LIMITS.valueSize) return;
      const secret = maskSecrets(value) !== value;
      // An entry that has expired replaces whatever the other cache held.
      await memory.set(own(key), secret ? value : '', secret ? seconds : 0);
      await shared.set(own(key), secret ? '' : value, secret ? 0 : seconds).catch(carryOn);
    },
  };
}

/** `services.cache` is the one that all plugins share. */
export function contextFor(
  plugin: string,
  options: PluginOptions,
  services: Omit<PluginContext, 'options'>,
): PluginContext {
  return { ...services, options, cache: pluginCache(services.cache, plugin, services.logger) };
}
