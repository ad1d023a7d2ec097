import { lstatSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { Allowance } from './archive/allowance.js';
import { firstBytes } from './archive/gzip.js';
import { archiveFormat, contentType, HEAD_SIZE } from './content-type.js';
import { discoverArchive, searchArchive } from './discover-archive.js';
import { discoverPacked, discoverTree } from './discover-tree.js';
import {
  type Discovery,
  discovered,
  failed,
  isBarren,
  merged,
  nothingToScan,
  type SearchOptions,
} from './discovery.js';
import { type Excluder, excluderOf } from './exclusion.js';
import { skillFromFiles } from './from-files.js';
import type { SkillLimits } from './limits.js';
import { causeOf, fileMember, type Member, targetError } from './member.js';
import { diskFolder, diskMember, homeOf, readStart, realPath } from './tree/disk-folder.js';
import { isCommandPath } from './tree/layout.js';

export type { Discovery, SearchOptions, SkillSource } from './discovery.js';
export { discoverArchive };

export interface DiscoverOptions extends SearchOptions {
  readonly stdin?: () => Readable;
}

/** Finds what these paths hold to scan, without reading it yet. One bad path does not stop the others. */
export async function discover(paths: readonly string[], options: DiscoverOptions): Promise<Discovery> {
  const search = new DiskSearch(options.limits, await excluderOf(options.exclude));
  const parts: Discovery[] = [];
  for (const path of new Set(paths)) {
    try {
      parts.push(await (path === '-' ? discoverInput(options) : search.discover(path)));
    } catch (error) {
      const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      const dangles = missing && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
      const cause = dangles ? 'it is a link to something that does not exist' : causeOf(error);
      parts.push(failed(missing ? 'missing' : 'invalid', path, cause));
    }
  }
  return merged(parts);
}

async function discoverInput(options: DiscoverOptions): Promise<Discovery> {
  if (options.stdin === undefined) return failed('invalid', '-', 'there is no standard input to read');
  const { limits } = options;
  const input = options.stdin().map((chunk: Buffer | string) => Buffer.from(chunk));
  const bytes = await firstBytes(input, Math.max(limits.maxSkillSize, limits.maxSkillFileSize) + 1);
  return discoverBytes(bytes, '-', 'SKILL.md', options);
}

/** Finds the skills in an archive, or takes anything else as one file of this name. */
export async function discoverBytes(
  bytes: Uint8Array,
  target: string,
  name: string,
  options: SearchOptions,
): Promise<Discovery> {
  if (isArchive(bytes)) return discoverArchive(bytes, target, options);
  return singleFile(target, 'file', fileMember(name, bytes), options.limits);
}

function isArchive(bytes: Uint8Array): boolean {
  const type = contentType(bytes.subarray(0, HEAD_SIZE));
  return type === 'archive' || (type === 'office' && archiveFormat(bytes) === 'zip');
}

function singleFile(target: string, kind: 'file' | 'command', file: Member, limits: SkillLimits): Discovery {
  return discovered({ sources: [{ target, load: () => skillFromFiles(target, [file], limits, { kind }) }] });
}

class DiskSearch {
  readonly #claimed = new Set<string>();
  #lastArchive?: { readonly target: string; readonly discovery: Promise<Discovery> };

  constructor(
    private readonly limits: SkillLimits,
    private readonly excluder: Excluder,
  ) {}

  async discover(target: string): Promise<Discovery> {
    const stats = statSync(target);
    if (!stats.isFile() && !stats.isDirectory()) {
      return failed('invalid', target, 'a pipe, socket or device is never opened; use - to read standard input');
    }
    const real = realPath(target);
    if (stats.isDirectory()) return this.#discoverFolder(target, real);
    if (!this.#claim(real.toString('latin1'))) return discovered({});
    const file = diskMember(real, basename(target));
    if (file.kind !== 'file' || !isArchive(readStart(real, file.size, HEAD_SIZE))) {
      return singleFile(target, isCommandPath(resolve(target)) ? 'command' : 'file', file, this.limits);
    }
    const discovery = await discoverPacked(target, file, this, this.limits);
    return isBarren(discovery) ? nothingToScan(target, discovery) : discovery;
  }

  /** Only the last archive stays in memory. Any other is opened again when one of its skills is loaded. */
  async searchArchive(target: string, read: () => Uint8Array): Promise<Discovery> {
    const open = async () => {
      if (this.#lastArchive?.target !== target) {
        const discovery = searchArchive(read(), target, this.excluder, new Allowance(this.limits));
        this.#lastArchive = { target, discovery };
      }
      return this.#lastArchive.discovery;
    };
    const { sources, strayFiles, errors } = await open();
    return { sources: sources.map((source, index) => reopened(source.target, index, open)), strayFiles, errors };
  }

  async #discoverFolder(target: string, real: Buffer): Promise<Discovery> {
    const prefix = target.endsWith('/') || target.endsWith(sep) ? target : `${target}/`;
    const { barren, ...discovery } = await discoverTree(
      {
        root: diskFolder(real),
        target,
        prefix,
        location: resolve(target).replaceAll(sep, '/'),
        excluded: this.excluder(prefix),
        claim: (id) => this.#claim(id),
        context: (_, folder) => ({ home: folder && homeOf(folder) }),
        searchArchive: (inner, read) => this.searchArchive(inner, read),
      },
      this.limits,
    );
    return barren ? nothingToScan(target, discovery) : discovery;
  }

  #claim(id: string): boolean {
    return this.#claimed.size < this.#claimed.add(id).size;
  }
}

function reopened(target: string, index: number, open: () => Promise<Discovery>) {
  const load = async () => {
    const again = await open().catch((error) => {
      throw targetError('invalid', target, `cannot be read: ${causeOf(error)}`);
    });
    const source = again.sources[index];
    if (source?.target !== target) throw targetError('invalid', target, 'its archive changed during the scan');
    return source.load();
  };
  return { target, load };
}
