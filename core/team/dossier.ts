import type { Scan } from '../findings/scan.js';
import { keyOf, takeExcerpts } from '../reports/excerpts.js';
import { scanResult } from '../reports/scan-result.js';
import type { Skill } from '../skill/skill.js';
import type { Dossier } from './review.js';

/** Takes what a reviewer reads of a skill, while its files are at hand. */
export function dossierOf(skill: Skill, scan: Scan, gained: Dossier['gained']): Dossier {
  const quoted = takeExcerpts(skill, scan.findings);
  const excerpts = scan.findings.flatMap((one, finding) => {
    const lines = quoted.get(keyOf(one));
    return lines ? { finding, lines } : [];
  });
  return { scan: scanResult(scan), gained, excerpts };
}
