import { posix } from 'node:path';
import { liesIn } from '../../paths.js';
import type { Catalog } from '../../setup/catalog.js';
import type { Allowance } from '../../skill/archive/allowance.js';
import { type Archive, confine } from '../../skill/archive/open-archive.js';
import { causeOf, foldersAbove, type Member, type UnreadMember, unreadMember } from '../../skill/member.js';
import { archiveFolder } from '../../skill/tree/archive-folder.js';
import type { Exclusion } from '../../skill/tree/folder.js';
import { searchTree } from '../../skill/tree/search.js';
import type { Snapshot } from '../github.js';
import type { GitHubClient } from './client.js';
import { type Access, Commit } from './commit.js';

/** A folder as a clone with its submodules has it. */
export interface Clone extends Archive {
  /** Submodules that were not read and lie in no skill. Any skill could be in them. */
  readonly unsearched: readonly UnreadMember[];
}

/** What is known of a path before it is read. */
interface Slot {
  readonly member: Member;
  /** The repository's archive has it, so it costs no request. */
  readonly archived?: boolean;
  read?(): Promise<Member[]>;
}

/** Each is a request or two of the 60 an hour that GitHub allows without a token. */
const MAX_SUBMODULES = 20;
const MAX_LISTINGS = 50;
const MAX_FETCHED_FILES = 1000;
const BUNDLES_DOWNLOADED = 2;
const FETCHED_AT_ONCE = 6;
/** What an agent's settings may start, or its instructions import. Any other such file is a gap. */
const NAMEABLE = /(?:^|\/)[^./]+$|\.(?:md|txt|json|sh|bash|py|[cm]?[jt]s|rb|ps1)$/i;

/**
 * Reads a folder on GitHub as a clone would get it. An archive alone will not do: the repository decides what is left
 * out of it (`export-ignore`) or rewritten (`export-subst`), and it holds no submodules or LFS objects.
 */
export class Checkout {
  readonly #access: Access;
  readonly #slots: Slot[] = [];
  readonly #unreadSubmodules: UnreadMember[] = [];
  #submodulesLeft = MAX_SUBMODULES;

  constructor(
    github: GitHubClient,
    allowance: Allowance,
    private readonly snapshot: Snapshot,
    private readonly excluded: Exclusion,
    private readonly catalog: Catalog,
  ) {
    const bytes = allowance.limits.maxSkillSize * BUNDLES_DOWNLOADED;
    this.#access = { github, allowance, budget: { bytes, files: MAX_FETCHED_FILES, listings: MAX_LISTINGS } };
  }

  /** Undefined when there is no such ref or folder. */
  async run(): Promise<Clone | undefined> {
    const { repository, ref, folder } = this.snapshot;
    const commit = await Commit.open(this.#access, repository, ref, folder);
    if (!commit) return undefined;
    await this.add(commit, folder, '');
    if (this.#slots.length === 0 && !commit.fault) return undefined;

    // Only what will be scanned is compared and fetched: many repositories keep their tests out of the archive.
    const { catalog } = this;
    const location = posix.join('/', folder);
    const outline = archiveFolder(this.#slots.map(({ member }) => member));
    const searched = searchTree({ root: outline, location, catalog, excluded: this.excluded }, () => {});
    const setUp = this.#slots.filter(({ member }) => catalog.locate(posix.join(location, member.path)));
    const named =
      setUp.length > 0 ? this.#slots.filter(({ archived, member }) => archived && NAMEABLE.test(member.path)) : [];
    // Loose Markdown is scanned when nothing else is, and an archive may prove to hold nothing.
    const loose = searched.found.every(({ kind }) => kind === 'archive') ? searched.markdown : [];
    const found = new Set(
      [...searched.found, ...loose, ...[...setUp, ...named].map(({ member }) => member)].map(({ path }) => path),
    );
    const isScanned = (path: string) => [path, '', ...foldersAbove(path)].some((place) => found.has(place));
    const members: Member[] = [];
    for (let at = 0; at < this.#slots.length; at += FETCHED_AT_ONCE) {
      const batch = this.#slots
        .slice(at, at + FETCHED_AT_ONCE)
        .map(({ member, read }) => (read && isScanned(member.path) && !this.isLeftOut(member.path) ? read() : member));
      members.push(...(await Promise.all(batch)).flat());
    }
    return {
      members,
      fault: commit.fault === undefined ? undefined : { cause: 'unreadable', reason: commit.fault },
      unsearched: this.#unreadSubmodules.filter(({ path }) => !isScanned(path)),
    };
  }

  private isLeftOut(path: string): boolean {
    return [path, ...foldersAbove(path)].some(this.excluded);
  }

  /** Takes what the commit holds in `folder`, under `prefix`. */
  private async add(commit: Commit, folder: string, prefix: string): Promise<void> {
    const placeOf = (path: string) => prefix + path.slice(folder === '' ? 0 : folder.length + 1);
    const placed = (member: Member) => confine({ ...member, path: placeOf(member.path) });
    const isInside = (path: string) => path !== folder && liesIn(path, folder);
    for (const entry of commit.entries) {
      const { path } = entry;
      if (entry.kind === 'submodule' && liesIn(folder, path)) {
        const rest = folder.slice(path.length + 1);
        const inner = await commit.submodule(entry, rest).catch((error) => {
          throw new Error(`it lies in a submodule that was not read: ${causeOf(error)}`);
        });
        await this.add(inner, rest, prefix);
        commit.fault ??= inner.fault;
      } else if (isInside(path) && entry.kind === 'submodule') {
        await this.addSubmodule(placeOf(path), () => commit.submodule(entry, ''));
      } else if (isInside(path)) {
        const member = placed(unreadMember(path, 'unreadable', 'it was not downloaded'));
        this.#slots.push({
          member,
          archived: commit.archived.has(path),
          read: async () => (await commit.membersAt(entry)).map(placed),
        });
      }
    }
    const listed = new Set(commit.entries.map(({ path }) => path));
    for (const [path, member] of commit.archived) {
      if (isInside(path) && !listed.has(path)) this.#slots.push({ member: placed(member) });
    }
  }

  private async addSubmodule(path: string, open: () => Promise<Commit>): Promise<void> {
    const markUnread = (reason: string) => {
      const member = unreadMember(path, 'unreadable', `a submodule that was not read: ${reason}`);
      this.#slots.push({ member: confine(member) });
      if (!this.isLeftOut(path)) this.#unreadSubmodules.push(member);
    };
    if (this.isLeftOut(path)) return markUnread('it is excluded');
    if (this.#submodulesLeft-- <= 0) return markUnread(`there are more than ${MAX_SUBMODULES}; scan a clone`);
    try {
      const inner = await open();
      // Skills in it would be found, and nothing in their own folders would say that files may be missing.
      if (inner.fault) markUnread(inner.fault);
      else await this.add(inner, '', `${path}/`);
    } catch (error) {
      markUnread(causeOf(error));
    }
  }
}
