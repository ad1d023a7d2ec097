export type { Category, Severity } from '../../core/findings/finding.js';
export type { Capabilities, Coverage } from '../../core/findings/scan.js';
export type { Verdict } from '../../core/findings/verdict.js';
export type { ScanResult } from '../../core/reports/scan-result.js';
export { type BlockingLevel, Guard, type GuardOptions, SkillBlockedError } from './guard.js';
export { diff, diffFiles, scan, scanAll, scanFile } from './scan.js';
export { ScanError, type ScanErrorCode } from './scan-error.js';
export type * from './types.js';
