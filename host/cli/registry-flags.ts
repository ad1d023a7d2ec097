import { Option } from 'clipanion';
import { InputError } from '../../core/input-error.js';

export const registryFlag = () =>
  Option.String('--registry', { description: "clawhub (default), well-known or a plugin's registry" });

export const registryUrlFlag = () => Option.String('--registry-url', { description: "The registry's address" });

export function limitOf(written: string): number {
  if (!/^[1-9]\d{0,5}$/.test(written)) {
    throw new InputError('invalid', `--limit takes a whole number from 1 to 999999; not "${written}"`);
  }
  return Number(written);
}
