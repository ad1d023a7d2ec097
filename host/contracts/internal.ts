/** `svc-scanner/internal`: what the built-in plugins share with the core. Any plugin may use it; any release may change it. */

export { ACT_KINDS, ACT_SOURCES, CONSENTS, REACHING_OUT } from '../../core/acts/act.js';
export { describeAct } from '../../core/acts/summary.js';
export { CATEGORIES, RULE_ID, SEVERITIES } from '../../core/findings/finding.js';
export { weightOf } from '../../core/findings/score.js';
export { LOWEST_SCORE, VERDICTS } from '../../core/findings/verdict.js';
export { allowedVersions } from '../../core/intel/packages/allowed.js';
export * from '../../core/intel/packages/package-url.js';
export * from '../../core/intel/packages/versions.js';
export * from '../../core/intel/stix/collection.js';
export { stixId } from '../../core/intel/stix/ids.js';
export type { StixObject } from '../../core/intel/stix/objects.js';
export { indicatorTypeOf } from '../../core/intel/stix/pattern.js';
export * from '../../core/intel/stix/timestamps.js';
export { outsideProject } from '../../core/project-folders.js';
export { remembered } from '../../core/remembered.js';
export { addressBelow, parseAddress } from '../../core/remote/address.js';
export * from '../../core/remote/json.js';
export { bodyOf, getPatiently, type Patience } from '../../core/remote/request.js';
export { asMeant } from '../../core/schema/as-meant.js';
export { schemaFault } from '../../core/schema/fault.js';
export * from '../../core/schema/setting.js';
export { EDITOR_TASK, HOOK, MCP_SERVER } from '../../core/setup/declaration.js';
export { mainPath } from '../../core/skill/skill.js';
export { decodeBytes } from '../../core/text/decode-bytes.js';
export { fromBase32, textInBytes } from '../../core/text/decoders/blobs.js';
export { reverse, rot13 } from '../../core/text/decoders/ciphers.js';
export { undoEscapes } from '../../core/text/decoders/escapes.js';
export { appendedType } from '../../core/text/embedded/image.js';
export { pdfActions } from '../../core/text/embedded/pdf/pdf.js';
export { maskSecrets, printable } from '../../core/text/evidence.js';
export { MAX_INDICATORS } from '../../core/text/indicator.js';
export { jsonEntries } from '../../core/text/jsonc.js';
export { languageOf } from '../../core/text/language.js';
export { lineAround, lineIndex, lineKey } from '../../core/text/line-index.js';
export { longRun } from '../../core/text/long-run.js';
export { unifyLineEnds } from '../../core/text/normalize.js';
export { TEST_RUNNER } from '../../core/text/passages/autoruns.js';
export { COMMON_PROGRAMS } from '../../core/text/passages/commands.js';
export { siteAt } from '../../core/text/passages/file-passages.js';
export { isParsed } from '../../core/text/passages/parsed.js';
export {
  cut,
  derive,
  excerptOf,
  lineage,
  lineOf,
  surroundings,
  textOf,
  wholeFile,
} from '../../core/text/passages/passage.js';
export * from '../../core/text/passages/sentence.js';
export { type DeclaredSetting, nameOf, settingAt } from '../../core/text/passages/settings.js';
export { withPrompts } from '../../core/text/passages/workflow.js';
export { requiredLiteral } from '../../core/text/required-literal.js';
export { findSecrets } from '../../core/text/secrets/find-secrets.js';
export { MASK, saysSomething } from '../../core/text/secrets/values.js';
export { allowingLost, LOST, SAVE_AS_UTF8, undecodedField, withAllLost } from '../../core/text/undecoded.js';
export * from '../../core/text/vendors.js';
