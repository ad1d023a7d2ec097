import { createHash } from 'node:crypto';
import { dirname, isAbsolute, resolve } from 'node:path';
import { entriesOf, NO_BASELINE } from '../core/findings/baseline.js';
import type { PolicyFor, Suppression } from '../core/findings/policy.js';
import type { Settings } from './schema.js';
import { skillNamer } from './skill-name.js';

const DAY_MS = 86_400_000;

const hasExpired = ({ expires }: Suppression, now: number) =>
  expires !== undefined && now >= Date.parse(expires) + DAY_MS;

/** A folder stands for all that is in it. */
async function patternOf(glob: string | undefined): Promise<RegExp | undefined> {
  if (glob === undefined) return undefined;
  const { default: picomatch } = await import('picomatch');
  const bare = glob.replace(/^(?:\.\/)+(?=.)/, '').replace(/(?<=.)\/+$/, '');
  if (bare === '.') return /^\.$/;
  const forms = [bare, `${bare}/**`].map((form) => picomatch.makeRe(form, { dot: true, nonegate: true }).source);
  return new RegExp(forms.join('|'));
}

export function expiryNotices({ suppressions = [] }: Settings, now = Date.now()): string[] {
  return suppressions.flatMap((one, index) =>
    hasExpired(one, now) ? `suppressions[${index}] expired on ${one.expires} and no longer applies: ${one.reason}` : [],
  );
}

/** Reads the baseline that the settings name, once. Expiry is judged at each scan, since a server runs for months. */
export async function loadPolicy(settings: Settings, now = Date.now): Promise<PolicyFor> {
  const { scan, suppressions: written = [], severity_overrides: severities = {} } = settings;
  const baseline = scan.baseline ? await (await import('./baseline-file.js')).readBaseline(scan.baseline) : NO_BASELINE;
  const nameInBaseline = skillNamer(dirname(scan.baseline));
  const nameInConfiguration = skillNamer(written[0]?.from ?? '.');
  const suppressions = await Promise.all(
    written.map(async ({ from: _, ...one }) => ({
      one,
      absolute: isAbsolute(one.skill ?? ''),
      skill: await patternOf(one.skill),
      path: await patternOf(one.path),
    })),
  );
  const decided = createHash('sha256').update(
    JSON.stringify([suppressions.map(({ one }) => one), severities, baseline]),
  );

  return (target) => {
    const name = nameInConfiguration(target);
    const today = suppressions.map((entry) => ({ ...entry, expired: hasExpired(entry.one, now()) }));
    const expiries = today.map(({ expired }) => expired).join();
    return {
      suppressions: today
        .filter(
          ({ skill, absolute }) => skill === undefined || skill.test(name) || (absolute && skill.test(resolve(target))),
        )
        .map(({ one, path, expired }) => ({ ...one, path, expired })),
      severities,
      baseline: entriesOf(baseline, nameInBaseline(target)),
      revision: decided.copy().update(expiries).digest('hex').slice(0, 16),
    };
  };
}
