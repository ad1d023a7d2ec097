import { createHash } from 'node:crypto';
import {
  type FileHash,
  type Indicator,
  type IndicatorType,
  type Intelligence,
  type LayerInput,
  mainPath,
  matchIndicators,
  type SkillFile,
  signatureKey,
} from '../../host/contracts/index.js';
import type { Hit } from './hits.js';
import { RULES } from './rules.js';

const identity = ({ value, file, line }: Indicator) => `${line} ${value} ${file}`;

export async function indicatorHits(input: LayerInput, intelligence: Intelligence): Promise<Hit[]> {
  const own = input.documents.flatMap((document) => document.indicators);
  const { skill } = input;
  const packed = skill.archives.flatMap((archive) => Object.values(archive));
  const hashes = [...skill.files.flatMap(hashesOf), ...packed.map((hash) => ({ file: mainPath(skill), hash }))];
  const matches = await matchIndicators(united(input.indicators, own), hashes, (keys) => intelligence.lookup(keys));
  if (matches.length === 0) return [];
  // Reversed, so that a value which also stands in plain text on its line is not called encoded.
  const encodings = new Map(own.toReversed().map((indicator) => [identity(indicator), indicator.view.encodings]));
  const owner = ({ file, value }: Indicator) => (packed.includes(value) ? "the skill's archive" : file);
  return matches.map(({ signature, indicator, wholeFile }) => ({
    // A key begins with its type. The indicator's type may be another: a URL lies under a domain.
    rule: RULES[signatureKey(signature)?.split(':', 1)[0] as IndicatorType],
    signature,
    file: indicator.file,
    line: indicator.line,
    matched: wholeFile ? `${owner(indicator)} has the hash ${indicator.value}` : indicator.value,
    indicator: signature.pattern_value,
    mentioned: indicator.mentioned,
    encodings: encodings.get(identity(indicator)),
  }));
}

/** An earlier layer has read the words around an indicator, so its view of one wins over the document's. */
function united(earlier: readonly Indicator[], own: readonly Indicator[]): Indicator[] {
  const judged = new Set(earlier.map(identity));
  return [...earlier, ...own.filter((indicator) => !judged.has(identity(indicator)))];
}

/** Feeds still give MD5 and SHA-1. */
function hashesOf({ path, bytes, sha256 }: SkillFile): FileHash[] {
  const older = ['md5', 'sha1'].map((algorithm) => createHash(algorithm).update(bytes).digest('hex'));
  return [sha256, ...older].map((hash) => ({ file: path, hash }));
}
