import { maskSecrets } from '../../host/contracts/index.js';

export const MASK = '****';

const KEY_HEADER = '-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----';
const KEY_BLOCK = new RegExp(`(${KEY_HEADER})((?:(?!-----)[^]){0,16384})`, 'g');
const FULL_ROW = '[A-Za-z0-9+/]{32,}=*';
const LAST_ROW = String.raw`[A-Za-z0-9+/]+=*(?=(?:\s|\\n)*$)`;
const KEY_ROWS = new RegExp(`${FULL_ROW}|${LAST_ROW}`, 'g');

/**
 * Masks secrets and keeps every line where it was. `maskSecrets` alone takes all the lines and words
 * after a private key's header for the key, which would move later lines and let a header hide prose.
 */
export function maskInPlace(text: string): string {
  return maskSecrets(
    text.replace(KEY_BLOCK, (_, header: string, body: string) => header + MASK + body.replace(KEY_ROWS, MASK)),
  );
}
