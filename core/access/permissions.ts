import type { Role } from './api-key.js';

const HOLDERS = {
  'scan:create': ['admin', 'analyst', 'scanner'],
  'scan:read': ['admin', 'analyst', 'scanner', 'readonly'],
  'signature:manage': ['admin', 'analyst'],
  'campaign:manage': ['admin', 'analyst'],
  'audit:read': ['admin', 'analyst', 'readonly'],
  'config:manage': ['admin'],
  'api_key:manage': ['admin'],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof HOLDERS;
export const PERMISSIONS = Object.keys(HOLDERS) as Permission[];

export function permits(role: Role, permission: Permission): boolean {
  return HOLDERS[permission].some((holder) => holder === role);
}
