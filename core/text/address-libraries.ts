import { createRequire } from 'node:module';

/**
 * Every command loads the plugin entry, which reaches this file. Importing these two CommonJS libraries
 * would cost each of them several times what requiring them on first use costs a scan.
 */
function onFirstUse<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => (library ??= createRequire(import.meta.url)(name) as Library);
}

export const tldts = onFirstUse<typeof import('tldts')>('tldts');
export const ipaddr = onFirstUse<typeof import('ipaddr.js')>('ipaddr.js');
