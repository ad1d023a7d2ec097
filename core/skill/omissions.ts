import { comparePaths } from './member.js';
import type { Escape, UnreadCause, UnreadFile } from './skill.js';

/** For each reason. A report of 40,000 unread files says no more than one of a hundred and a count. */
const MAX_LISTED = 100;

/** What a skill holds that was not read, in lists of bounded length that still account for every file. */
export class Omissions {
  readonly escapes: Escape[] = [];
  readonly #groups = new Map<string, { listed: UnreadFile[]; more: number }>();

  /** `hash` is asked only for a file that gets listed. */
  add(
    file: string,
    cause: UnreadCause,
    reason: string,
    gap = cause !== 'excluded',
    hash?: () => string | undefined,
  ): void {
    const key = `${cause} ${gap} ${cause === 'limit' ? reason : ''}`;
    const group = this.#groups.get(key) ?? { listed: [], more: 0 };
    this.#groups.set(key, group);
    if (group.listed.length >= MAX_LISTED) return void group.more++;
    const sha256 = hash?.();
    group.listed.push({ file, cause, reason, gap, ...(sha256 && { sha256 }) });
  }

  addEscape(found: Escape): void {
    if (this.escapes.length < MAX_LISTED) this.escapes.push(found);
  }

  unread(): UnreadFile[] {
    const groups = [...this.#groups.values()];
    const counted = groups.flatMap(({ listed, more }) =>
      more === 0 ? [] : listed.slice(-1).map(({ sha256: _, ...last }) => ({ ...last, file: `(${more} more)` })),
    );
    return [...groups.flatMap(({ listed }) => listed).sort((a, b) => comparePaths(a.file, b.file)), ...counted];
  }
}
