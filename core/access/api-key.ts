import { randomBytes } from 'node:crypto';
import { sha256Of } from '../digest.js';

export const ROLES = ['admin', 'analyst', 'scanner', 'readonly'] as const;
export type Role = (typeof ROLES)[number];

export interface ApiKey {
  readonly id: string;
  /** The only form in which the key is kept. */
  readonly key_hash: string;
  readonly name: string;
  readonly role: Role;
  readonly created_at: string;
  readonly last_used: string | null;
  /** 0 once revoked. */
  readonly is_active: 0 | 1;
}

export function hashKey(rawKey: string): string {
  return sha256Of(rawKey);
}

/** The prefix lets logs and secret scanners know one when they see it. */
export function newRawKey(): string {
  return `svc_${randomBytes(32).toString('hex')}`;
}

export function newKeyId(): string {
  return `key-${randomBytes(6).toString('hex')}`;
}
