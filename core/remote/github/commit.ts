import { sha256Of } from '../../digest.js';
import { liesIn } from '../../paths.js';
import type { Allowance } from '../../skill/archive/allowance.js';
import { faultOf, openArchive } from '../../skill/archive/open-archive.js';
import { snapshotFolder } from '../../skill/archive/snapshot.js';
import { pastLimit } from '../../skill/limits.js';
import { bufferOf, causeOf, fileMember, type Member, unreadMember } from '../../skill/member.js';
import type { Repository } from '../github.js';
import type { GitHubClient, TreeEntry } from './client.js';
import { blobId, commitOfArchive, isLfsPointer, lfsObjectOf, submoduleAddress, withLineFeeds } from './git-formats.js';

/** What one address may still download, over all its submodules. */
export interface Budget {
  bytes: number;
  files: number;
  listings: number;
}

export interface Access {
  readonly github: GitHubClient;
  readonly allowance: Allowance;
  readonly budget: Budget;
}

/** One commit of one repository. Its tree says what a clone holds; the archive only saves requests. */
export class Commit {
  /** Files, links and submodules. */
  readonly entries: TreeEntry[] = [];
  /** Why there may be more than these. */
  fault: string | undefined;
  readonly #attributes = new Map<string, Promise<boolean>>();
  #attributeFiles: TreeEntry[] = [];

  private constructor(
    private readonly access: Access,
    private readonly repository: Repository,
    private readonly id: string,
    readonly archived: ReadonlyMap<string, Member>,
  ) {}

  /** Lists what lies in `folder` or above it. Undefined when GitHub has no such ref. */
  static async open(access: Access, repository: Repository, ref: readonly string[], folder: string) {
    const zip = await access.github.archive(repository, ref, access.budget.bytes);
    if (zip === undefined) return undefined;
    access.budget.bytes -= zip?.length ?? 0;
    const { members } = zip ? snapshotFolder(await openArchive('', zip, access.allowance), '') : { members: [] };
    // A link that is also given as a file comes first, and it is the link that counts.
    const archived = new Map(members.toReversed().map((member) => [member.path, member]));
    // The archive's own commit, so that a push between two requests changes nothing.
    const commit = new Commit(access, repository, (zip && commitOfArchive(zip)) || ref.join('/') || 'HEAD', archived);
    try {
      await commit.list(commit.id, '', folder);
    } catch (error) {
      commit.fault = `GitHub did not list all that a clone holds: ${causeOf(error)}`;
    }
    commit.#attributeFiles = commit.entries.filter(({ path }) => /(?:^|\/)\.gitattributes$/i.test(path));
    return commit;
  }

  /** What stands at this path in a clone. Where the archive has something else, that comes first, to be scanned too. */
  async membersAt(entry: TreeEntry): Promise<Member[]> {
    const { path, executable } = entry;
    const { limits } = this.access.allowance;
    if (entry.size > limits.maxSkillSize) return [unreadMember(path, 'limit', pastLimit(limits, 'maxSkillSize'))];
    const copy = this.archived.get(path);
    const copied = this.bytesOf(copy);
    const other = copy ? [copy] : [];
    try {
      const intact = copied && (blobId(copied) === entry.id || blobId(withLineFeeds(copied)) === entry.id);
      const bytes = intact ? copied : await this.fetch(entry);
      if (entry.kind === 'link') return [{ kind: 'link', path, destination: bufferOf(bytes).toString() }];
      if (isLfsPointer(bytes)) return [{ ...fileMember(path, await this.lfsObject(path, bytes, copied)), executable }];
      if (intact && copy?.kind === 'file') return [copy];
      if (await this.mayBeRecoded(path)) throw new Error('a clone may write it in another encoding (.gitattributes)');
      return [...(intact ? [] : other), { ...fileMember(path, bytes), executable }];
    } catch (error) {
      const { cause, reason } = faultOf(error, 'what a clone gets here was not read');
      return [...other, unreadMember(path, cause, reason)];
    }
  }

  /** Throws when it cannot be had. */
  async submodule({ path, id }: TreeEntry, folder: string): Promise<Commit> {
    const list = this.entries.find((entry) => entry.path === '.gitmodules');
    const address = list && submoduleAddress(await this.textOf(list), path);
    if (!address) throw new Error('.gitmodules gives no address for it');
    const repository = this.access.github.repositoryOf(address, this.repository);
    if (!repository) throw new Error('it is not on GitHub; clone with --recurse-submodules and scan the clone');
    const commit = await Commit.open(this.access, repository, [id], folder);
    if (!commit) throw new Error('GitHub does not have its commit; a private one needs GITHUB_TOKEN');
    return commit;
  }

  /** GitHub cuts a long listing short. It is then asked for one level, and for each folder that matters. */
  private async list(tree: string, prefix: string, folder: string): Promise<void> {
    const ask = (recursive: boolean) => {
      if (this.access.budget.listings-- <= 0) throw new Error('there are too many folders; name a smaller one');
      return this.access.github.tree(this.repository, tree, recursive);
    };
    const whole = await ask(true);
    const { entries, truncated } = whole.truncated ? await ask(false) : whole;
    for (const entry of entries) {
      const path = prefix + entry.path;
      if (entry.kind !== 'folder') this.entries.push({ ...entry, path });
      else if (whole.truncated && (liesIn(path, folder) || liesIn(folder, path))) {
        await this.list(entry.id, `${path}/`, folder);
      }
    }
    if (truncated) throw new Error('a folder has too many files');
  }

  /** A copy that cannot be read is fetched like one that is missing. */
  private bytesOf(copy: Member | undefined): Uint8Array | undefined {
    if (copy?.kind === 'link') return Buffer.from(copy.destination);
    try {
      return copy?.kind === 'file' && copy.size <= this.access.allowance.limits.maxSkillSize ? copy.read() : undefined;
    } catch {
      return undefined;
    }
  }

  private spend(size: number): void {
    const { budget, allowance } = this.access;
    if (size > budget.bytes) throw new Error(pastLimit(allowance.limits, 'maxSkillSize'));
    if (budget.files-- <= 0) throw new Error('the archive lacks too many files; scan a clone');
    budget.bytes -= size;
  }

  private async fetch(entry: TreeEntry): Promise<Uint8Array> {
    this.spend(entry.size);
    const bytes = await this.access.github.blob(this.repository, this.id, entry);
    if (blobId(bytes) !== entry.id) throw new Error('GitHub sent other bytes than the commit holds');
    return bytes;
  }

  private async textOf(entry: TreeEntry): Promise<string> {
    const copied = this.bytesOf(this.archived.get(entry.path));
    return bufferOf(copied && blobId(copied) === entry.id ? copied : await this.fetch(entry)).toString();
  }

  /** A repository can have its archives hold the objects. */
  private async lfsObject(path: string, pointer: Uint8Array, copied: Uint8Array | undefined): Promise<Uint8Array> {
    const object = lfsObjectOf(pointer);
    if (!object) throw new Error('it is an unusual pointer to a file in Git LFS');
    if (copied && sha256Of(copied) === object.sha256) return copied;
    this.spend(object.size);
    const bytes = await this.access.github.lfsObject(this.repository, this.id, path, object.size).catch((error) => {
      throw new Error(`it is in Git LFS: ${causeOf(error)}`);
    });
    if (sha256Of(bytes) !== object.sha256) throw new Error('it is in Git LFS, and GitHub sent other bytes');
    return bytes;
  }

  /** With `working-tree-encoding`, a checkout's bytes may have nothing in common with the blob's. */
  private async mayBeRecoded(path: string): Promise<boolean> {
    for (const file of this.#attributeFiles) {
      if (!path.startsWith(file.path.slice(0, -'.gitattributes'.length))) continue;
      const recodes =
        this.#attributes.get(file.path) ?? this.textOf(file).then((text) => text.includes('working-tree-encoding'));
      this.#attributes.set(file.path, recodes);
      if (await recodes) return true;
    }
    return false;
  }
}
