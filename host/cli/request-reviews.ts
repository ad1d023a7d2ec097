import type { Settings } from '../../config/schema.js';
import { accountAtHost } from '../../core/account.js';
import { hasCause, isRejected } from '../../core/policy/decision.js';
import { sentSkill } from '../../core/skill/sent-skill.js';
import type { Review } from '../../core/team/review.js';
import { printable, safeText } from '../../core/text/evidence.js';
import type { ScanOptions } from '../services/scan-skill.js';
import { TeamApi } from '../services/team-server/team-api.js';
import type { Reviewed } from './commands/locking-command.js';
import { EXIT } from './exit-status.js';
import type { Output } from './output.js';
import { warn } from './warn.js';

export interface Requesting {
  readonly settings: Settings;
  readonly options: ScanOptions;
  readonly reason?: string;
  /** Leaves out what passes. */
  readonly onlyBlocked: boolean;
  readonly output: Output;
}

/** Puts components in the review queue of the team's server. Gives the exit status. */
export async function requestReviews(
  found: AsyncIterable<Reviewed>,
  expected: number,
  requesting: Requesting,
): Promise<number> {
  const { settings, options, reason, onlyBlocked, output } = requesting;
  const server = new TeamApi(settings, warn, false);
  const choices = {
    use_llm: options.useLlm,
    use_urls: options.useUrls,
    offline: options.offline || settings.scan.offline,
  };
  const user = safeText(accountAtHost(), 200);
  let [seen, asked, banned] = [0, 0, 0];
  for await (const { skill, scan } of found) {
    seen++;
    if (onlyBlocked && !isRejected(scan.decision)) continue;
    if (hasCause(scan.decision, 'banned')) {
      banned++;
      warn(`${scan.target}: ${scan.decision.reasons.find(({ cause }) => cause === 'banned')?.detail}`);
      continue;
    }
    const { id } = await server.post<Review>(
      '/reviews',
      { skill: sentSkill(skill), reason, user, ...choices },
      'status',
    );
    asked++;
    await output.write(`${printable(`Asked for a review of ${scan.target}: ${id}`)}\n`);
  }
  if (asked > 0) await output.write('"svc review --status all" shows what becomes of a request.\n');
  else if (seen > 0 && banned === 0) await output.write('Nothing is blocked, so nothing was asked for.\n');
  if (banned > 0) return EXIT.rejected;
  return seen === expected ? EXIT.passed : seen > 0 ? EXIT.incomplete : EXIT.unusable;
}
