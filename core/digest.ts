import { createHash } from 'node:crypto';

/** In hexadecimal. */
export const sha256Of = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

export const SHORT_DIGITS = 32;

/** Of a value's JSON. */
export const shortDigest = (value: unknown): string => sha256Of(JSON.stringify(value)).slice(0, SHORT_DIGITS);
