import type { Baseline } from '../core/findings/policy.js';
import { compile } from '../core/schema/compile.js';
import { BASELINE_SCHEMA } from './policy-schema.js';

export const isBaseline = compile<Baseline>(BASELINE_SCHEMA);
