import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A BOM picks UTF-8 or UTF-16, otherwise UTF-8; bad bytes become U+FFFD. */
export function decodeBytes(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}
