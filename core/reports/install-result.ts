import type { Scan } from '../findings/scan.js';
import type { Package } from '../skill/install/package.js';
import { diffResult } from './diff-result.js';
import { scanResult } from './scan-result.js';

/** A skill that an install has scanned. */
export interface Candidate {
  readonly name: string;
  /** Its folder, once installed. */
  readonly path: string;
  readonly scan: Scan;
  /** The skills in its subfolders. They are written as part of it, and an agent may load each alone. */
  readonly nested: readonly Scan[];
  /** The version that it would replace. */
  readonly previous: { readonly scan?: Scan } | null;
  /** Throws an `InputError` when its files cannot be written as they are. */
  pack(): Package;
}

export interface Install {
  readonly candidates: readonly Candidate[];
  /** One for each candidate, or none when the install is refused. */
  readonly packages: readonly Package[];
  readonly refusal: string | null;
  readonly dryRun: boolean;
}

/** The published form of an install. */
export function installResult({ candidates, packages, refusal, dryRun }: Install) {
  return {
    installed: refusal === null && !dryRun,
    dry_run: dryRun,
    refusal,
    skills: candidates.map(({ name, path, scan, nested, previous }, index) => ({
      name,
      path,
      update: previous !== null,
      left_out: packages[index]?.leftOut ?? [],
      scan: scanResult(scan),
      nested: nested.map((inner) => scanResult(inner)),
      changes: previous?.scan ? diffResult(previous.scan, scan) : null,
    })),
  };
}
