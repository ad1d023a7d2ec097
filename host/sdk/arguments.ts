import { InputError } from '../../core/input-error.js';
import { ScanError } from './scan-error.js';
import type { LayerOptions } from './types.js';

// A caller in JavaScript has no compiler to catch these, and `useUrls: 'false'` would fetch the links.

const MAX_SECONDS = 86_400;

export function checkedText(name: string, value: string): string {
  if (typeof value !== 'string') throw new ScanError('invalid', `${name} must be a string`);
  return value;
}

export function checkedSeconds(name: string, value: number, least = 0.001): number {
  if (typeof value === 'number' && value >= least && value <= MAX_SECONDS) return value;
  throw new ScanError('invalid', `${name} must be from ${least} to ${MAX_SECONDS} seconds`);
}

export function checkedLayers({ useLlm, useUrls, layers }: LayerOptions): LayerOptions {
  for (const [name, value] of Object.entries({ useLlm, useUrls })) {
    if (value !== undefined && typeof value !== 'boolean') throw new ScanError('invalid', `${name} must be a boolean`);
  }
  if (layers !== undefined && !Array.isArray(layers)) throw new ScanError('invalid', 'layers must be an array');
  return { useLlm, useUrls, layers: layers?.map((id) => checkedText('a layer', id)) };
}

export function asScanError(error: unknown): ScanError {
  if (error instanceof ScanError) return error;
  return error instanceof InputError
    ? new ScanError(error.fault, error.message)
    : new ScanError('failed', String(error));
}
