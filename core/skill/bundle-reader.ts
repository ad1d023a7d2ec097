import { isUtf8 } from 'node:buffer';
import { sha256Of } from '../digest.js';
import { decodeBytes } from '../text/decode-bytes.js';
import { unifyLineEnds } from '../text/normalize.js';
import { LOST, SAVE_AS_UTF8, undecodedStretch } from '../text/undecoded.js';
import type { Allowance } from './archive/allowance.js';
import { canOpen, faultOf, openArchive } from './archive/open-archive.js';
import { contentType } from './content-type.js';
import { gitStoreOf, refersToGitStore } from './git-store.js';
import { pastLimit, type SkillLimits } from './limits.js';
import { linkResolver, placesOf } from './links.js';
import { bufferOf, type FileMember, type LinkMember, type Member } from './member.js';
import { Omissions } from './omissions.js';
import { mostTellingFirst, smallestFirst } from './reading-order.js';
import type { InnerLink, SkillFile } from './skill.js';

type Waiting = FileMember & { readonly depth: number };

/** Files up to this size are read in one round; each later round takes those up to four times its smallest. */
const FIRST_ROUND_SIZE = 4096;

/** Of the files past a limit, in one skill. Beyond it, a sparse file could hold a scan up for hours. */
const MOST_HASHED = 512 * 1024 * 1024;

/** Reads one skill's members, and those of the archives among them, within the skill's budgets. */
export class BundleReader {
  readonly files: SkillFile[] = [];
  readonly links: InnerLink[] = [];
  readonly omissions = new Omissions();
  readonly #paths = new Map<string, number>();
  readonly #gitStores = new Set<string>();
  readonly #carried = new Set<string>();
  readonly #linkedPaths: string[] = [];
  #waiting: Waiting[] = [];
  #bytesLeft: number;
  #filesLeft: number;
  #hashableLeft = MOST_HASHED;

  constructor(
    private readonly limits: SkillLimits,
    private readonly allowance: Allowance,
  ) {
    this.#bytesLeft = limits.maxSkillSize;
    this.#filesLeft = limits.maxFiles;
  }

  /** Accounts for all that is not a file, and gives the files, each under a path of its own. */
  list(members: readonly Member[], prefix: string, home?: string, entry?: string): FileMember[] {
    const resolve = linkResolver(linksAmong(members), home);
    let places: ReadonlySet<string> | undefined;
    const holds = (path: string) => {
      places ??= placesOf(members);
      return places.has(path);
    };
    const files: FileMember[] = [];
    // Of two entries with one name, extractors keep the last, so that one keeps the name.
    for (const member of members.toReversed()) {
      const path = this.#uniquePath(prefix, member.path);
      const carried = path !== member.path;
      if (carried) this.#carried.add(path);
      if (member.escapingName !== undefined) {
        this.omissions.addEscape({ file: path, kind: 'archive-path', destination: member.escapingName });
      }
      if (member.kind === 'unread') {
        // A skill whose instructions were left out is not clean.
        this.omissions.add(path, member.cause, member.reason, member.cause !== 'excluded' || path === entry);
      } else if (member.kind === 'link') {
        const end = resolve(member);
        if (end.ends === 'inside') this.#linkedPaths.push(end.path);
        if (end.ends === 'inside' && !carried) this.links.push({ path, to: end.path });
        this.#noteLink(path, member.destination, end.ends === 'inside' && !holds(end.path) ? 'missing' : end.ends);
      } else {
        const store = gitStoreOf(path);
        if (store === undefined) files.push({ ...member, path });
        else this.#gitStores.add(store);
      }
    }
    return files;
  }

  /** The entry goes before everything else, under its own limit. */
  readEntry(member: FileMember): SkillFile | undefined {
    this.#filesLeft--;
    return this.#read(member, 'maxSkillFileSize');
  }

  /** Smallest first, across archives too, so that padding cannot push a payload out of the budget. */
  async readRest(files: readonly FileMember[], entry: SkillFile | undefined, named: () => Set<string>): Promise<void> {
    this.#admit(files, 0, named);
    if (entry !== undefined) await this.#expand(entry, 0, named);
    while (this.#waiting.length > 0) {
      const waiting = this.#waiting.sort(smallestFirst);
      const ceiling = Math.max(FIRST_ROUND_SIZE, 4 * (waiting[0]?.size ?? 0));
      this.#waiting = waiting.filter((member) => member.size > ceiling);
      for (const member of waiting.filter(({ size }) => size <= ceiling)) {
        const file = this.#read(member, 'maxFileSize');
        if (file !== undefined) await this.#expand(file, member.depth, named);
      }
    }
    const referred = this.#gitStores.size > 0 && refersToGitStore(this.files, this.#linkedPaths);
    const reason = referred ? "Git's object store, which the skill refers to" : "Git's object store";
    for (const store of this.#gitStores) this.omissions.add(store, 'git', reason, referred);
  }

  #admit(files: readonly FileMember[], depth: number, named: () => Set<string>): void {
    const crowded = this.#filesLeft > 0 && files.length > this.#filesLeft;
    for (const file of crowded ? mostTellingFirst(files, named()) : files) {
      if (this.#filesLeft-- > 0) this.#waiting.push({ ...file, depth });
      else this.#leavePast(file.path, 'maxFiles', file);
    }
  }

  #read(member: FileMember, sizeLimit: 'maxSkillFileSize' | 'maxFileSize'): SkillFile | undefined {
    const { path, size } = member;
    if (size > this.limits[sizeLimit]) return this.#leavePast(path, sizeLimit, member);
    if (size > this.#bytesLeft) return this.#leavePast(path, 'maxSkillSize', member);
    this.#bytesLeft -= size;
    try {
      const bytes = withOwnMemory(member.read());
      const file: SkillFile = {
        path,
        bytes,
        sha256: sha256Of(bytes),
        type: contentType(bytes),
        ...(member.executable && { executable: true }),
        ...(this.#carried.has(path) && { carried: true }),
      };
      this.files.push(file);
      this.#noteUndecoded(file);
      return file;
    } catch (error) {
      const { cause, reason } = faultOf(error, 'cannot be read');
      this.omissions.add(path, cause, reason);
      return undefined;
    }
  }

  async #expand(file: SkillFile, depth: number, named: () => Set<string>): Promise<void> {
    const packed = file.type === 'archive' || file.type === 'office';
    if (!packed && !canOpen(file.bytes)) return;
    if (depth >= this.limits.maxArchiveDepth) return this.#leavePast(file.path, 'maxArchiveDepth');
    const { members, fault } = await openArchive(file.path, file.bytes, this.allowance);
    const onlyLookedPacked = !packed && members.length === 0 && fault?.cause === 'unreadable';
    if (fault !== undefined && !onlyLookedPacked) this.omissions.add(file.path, fault.cause, fault.reason);
    this.#admit(this.list(members, `${file.path}!/`), depth + 1, named);
  }

  #noteUndecoded({ path, type, bytes }: SkillFile): void {
    if (type !== 'text' || decodesWhole(bufferOf(bytes))) return;
    const text = decodeBytes(bytes);
    const start = undecodedStretch(text);
    if (start === undefined) return;
    const line = unifyLineEnds(text.slice(0, start)).split('\n').length;
    this.omissions.add(path, 'unsupported', `from line ${line}, its text ${SAVE_AS_UTF8}`);
  }

  #noteLink(file: string, destination: string, ends: keyof typeof LINK_REASONS): void {
    if (ends === 'outside') this.omissions.addEscape({ file, kind: 'link', destination });
    // A skill whose instructions could not be read is not clean.
    const lostEntry = ends !== 'inside' && file.toLowerCase() === 'skill.md';
    this.omissions.add(file, 'link', LINK_REASONS[ends], ends === 'outside' || lostEntry);
  }

  #leavePast(path: string, limit: keyof SkillLimits, member?: FileMember): undefined {
    this.omissions.add(path, 'limit', pastLimit(this.limits, limit), true, member && (() => this.#hashOf(member)));
  }

  #hashOf(member: FileMember): string | undefined {
    if (member.size > this.#hashableLeft) return undefined;
    this.#hashableLeft -= member.size;
    try {
      return member.hash?.();
    } catch {
      // It is reported as unread either way, and without a hash nobody can accept it.
      return undefined;
    }
  }

  /** The marker is a folder, so that a repeated file keeps its name and extension for the rules. */
  #uniquePath(prefix: string, path: string): string {
    const seen = this.#paths.get(prefix + path) ?? 0;
    this.#paths.set(prefix + path, seen + 1);
    return seen === 0 ? prefix + path : this.#uniquePath(prefix, `(duplicate ${seen})/${path}`);
  }
}

/** NULs may be UTF-16, and a file may have been saved with what an earlier reader lost. */
const decodesWhole = (bytes: Buffer) => isUtf8(bytes) && !bytes.includes(0) && !bytes.includes(LOST);

const LINK_REASONS = {
  inside: 'a link to another place in the skill',
  outside: 'a link that leaves the skill, which is never followed',
  nowhere: 'a link that leads in a circle',
  missing: 'a link to something that the skill does not hold',
};

export function linksAmong(members: readonly Member[]): LinkMember[] {
  return members.filter((member) => member.kind === 'link');
}

/** Cloning a view to a worker copies all of the memory behind it. */
function withOwnMemory(bytes: Uint8Array): Uint8Array {
  return bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}
