/** `svc-scanner/plugin`: the contracts, the types that they mention, and the functions that the manual shows. */

export type { Act, ActDraft, ActKind, Consent } from '../../core/acts/act.js';
export type { Capabilities } from '../../core/acts/capabilities.js';
export type { Cache } from '../../core/cache.js';
export type {
  Acceptance,
  Category,
  Finding,
  FindingDraft,
  FindingMetadata,
  FindingStep,
  Rule,
  Severity,
  SuppressedFinding,
} from '../../core/findings/finding.js';
export type { Coverage, LayerCoverage, Revisions, Scan, Unread } from '../../core/findings/scan.js';
export type { Verdict } from '../../core/findings/verdict.js';
export type * from '../../core/http-client.js';
export { InputError, type InputFault } from '../../core/input-error.js';
export { knownIndicator } from '../../core/intel/built-in.js';
export type { ExportedScan, ExportQuery, ExportRecord, ExportSource } from '../../core/intel/export-source.js';
export type * from '../../core/intel/intelligence.js';
export { lookupKeys, signatureKey } from '../../core/intel/keys.js';
export { type FileHash, type IndicatorMatch, matchIndicators } from '../../core/intel/match-indicators.js';
export {
  type Campaign,
  type CampaignStatus,
  feedConfidence,
  type PatternType,
  type Publisher,
  type Signature,
} from '../../core/intel/model.js';
export type * from '../../core/setup/cataloger.js';
export type { ComponentKind, Placement, Scope } from '../../core/setup/component.js';
export type { Declaration, Role } from '../../core/setup/declaration.js';
export type * from '../../core/setup/gate.js';
export type { SkillLimits } from '../../core/skill/limits.js';
export type {
  ArchiveHashes,
  ContentType,
  Escape,
  Frontmatter,
  InnerLink,
  Skill,
  SkillBundle,
  SkillFile,
  UnreadCause,
  UnreadFile,
} from '../../core/skill/skill.js';
export type { LocatedIndicator, SkillDocument } from '../../core/text/document.js';
export { type ExtractedIndicator, extractIndicators } from '../../core/text/extract-indicators.js';
export { type HostKind, hostKind, hostOf, isSharedHost, siteOf } from '../../core/text/hosts.js';
export type { Indicator, IndicatorType } from '../../core/text/indicator.js';
export type { Language } from '../../core/text/language.js';
export type { Span } from '../../core/text/line-index.js';
export { normalize } from '../../core/text/normalize.js';
export type { FilePassages } from '../../core/text/passages/file-passages.js';
export type { Form, Passage, Site } from '../../core/text/passages/passage.js';
export type { Region, RegionKind } from '../../core/text/regions.js';
export type * from '../../core/text/view.js';
export type * from './detection-layer.js';
export type * from './exporter.js';
export type * from './intel-importer.js';
export type * from './notifier.js';
export * from './plugin.js';
export type * from './scheduler.js';
export type * from './skill-registry.js';
