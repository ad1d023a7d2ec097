/** The public plugin entry, `svc-scanner/plugin`: the contracts, and the parts of the core that plugins need. */

export * from '../../core/findings/finding.js';
export type * from '../../core/findings/scan.js';
export { weightOf } from '../../core/findings/score.js';
export * from '../../core/findings/verdict.js';
export * from '../../core/input-error.js';
export { knownIndicator } from '../../core/intel/built-in.js';
export type * from '../../core/intel/intelligence.js';
export * from '../../core/intel/keys.js';
export * from '../../core/intel/match-indicators.js';
export * from '../../core/intel/model.js';
export type * from '../../core/skill/skill.js';
export { decodeBytes } from '../../core/text/decode-bytes.js';
export type { SkillDocument } from '../../core/text/document.js';
export * from '../../core/text/extract-indicators.js';
export { type HostKind, hostKind, hostOf, isSharedHost, siteOf } from '../../core/text/hosts.js';
export * from '../../core/text/indicator.js';
export type * from '../../core/text/view.js';
export type * from './detection-layer.js';
export type * from './exporter.js';
export type * from './intel-importer.js';
export type * from './notifier.js';
export * from './plugin.js';
export type * from './scheduler.js';
export type * from './skill-registry.js';
