import type { Settings } from '../../../config/schema.js';
import { InputError } from '../../../core/input-error.js';

export function requireNetwork({ scan }: Settings, what: string): void {
  if (!scan.offline) return;
  const advice = 'To download a skill and scan it with no other request, use --no-urls --no-llm';
  throw new InputError('invalid', `${what} cannot be reached offline (--offline or SVC_OFFLINE). ${advice}`);
}
