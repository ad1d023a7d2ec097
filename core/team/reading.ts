import { sha256Of } from '../digest.js';
import type { Finding } from '../findings/finding.js';
import { givenName } from '../skill/sent-skill.js';
import type { Skill } from '../skill/skill.js';
import type { Judgement } from './copy.js';

/** What a sender says of a skill besides its content. A layer may judge the same bytes otherwise by it. */
export function readingOf(skill: Skill): string {
  const { kind, entry, files, placement } = skill;
  const marked = (mark: 'executable' | 'carried') => files.flatMap((file) => (file[mark] ? file.path : [])).sort();
  // Keys and values are in the content already.
  const declared = files.flatMap(({ path, declarations }) =>
    declarations
      ? [
          [
            path,
            declarations.map(({ key, value, ...meaning }) =>
              Object.entries(meaning)
                .filter(([, given]) => given)
                .sort(),
            ),
          ],
        ]
      : [],
  );
  const marks = [marked('executable'), marked('carried')];
  const reading = JSON.stringify([kind, entry, ...marks, placement?.scope, givenName(skill), declared]);
  return sha256Of(reading).slice(0, 16);
}

const keyOf = ({ fingerprint, severity, confidence }: Finding) => `${fingerprint} ${severity} ${confidence}`;

/**
 * The judgements that count for a skill that is read this way. One of another reading adds its findings, unless the
 * layer has judged this reading since. It neither vouches nor takes a finding back.
 */
export function judgementsFor(reading: string, all: readonly Judgement[]): Judgement[] {
  const own = all.filter((one) => one.reading === reading);
  const others = all
    .filter((one) => one.reading !== reading)
    .filter((one) => !own.some(({ layer, scan }) => layer === one.layer && scan > one.scan));
  const counted: Judgement[] = [...own];
  for (const other of others) {
    const known = new Set(counted.flatMap(({ findings }) => findings.map(keyOf)));
    const findings = other.findings.filter((finding) => !known.has(keyOf(finding)));
    counted.push({ ...other, revision: null, findings });
  }
  return counted;
}
