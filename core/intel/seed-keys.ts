import { signatureKey } from './keys.js';
import { SEED } from './seed.js';

/** Every seeded signature is an indicator, with a key of its own. The build puts the value in place of this module. */
export const SEED_KEYS: readonly (string | null)[] = SEED.signatures.map(signatureKey);
