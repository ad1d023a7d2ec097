import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Repository } from './repository.js';

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

/** Every path is absolute. */
export interface Changes {
  /** A folder among them stands for all that it holds. */
  readonly paths: readonly string[];
  /** Every tracked link, changed or not. */
  readonly links: readonly string[];
  /** Submodules that changed and are not checked out. */
  readonly absent: readonly string[];
}

/** Attributes decide which bytes a checkout writes, so they change every file below them. */
const affected = (path: string) => (basename(path) === '.gitattributes' ? dirname(path) : path);

function tracked(repository: Repository) {
  const entries = repository.records(['ls-files', '-z', '--stage']);
  const withMode = (mode: string) =>
    entries.flatMap((entry) => (entry.startsWith(mode) ? join(repository.root, entry.replace(/^[^\t]*\t/, '')) : []));
  return { links: withMode(LINK_MODE), submodules: withMode(SUBMODULE_MODE) };
}

/** What differs between a commit and the index or the working tree. A rename gives both of its names. */
export function changesSince(repository: Repository, commit: string): Changes {
  const paths = [
    // Object ids are compared, so no attribute, ignore rule or setting in .gitmodules hides a tracked change.
    ...repository.records(['diff-index', '-z', '--cached', '--name-only', '--ignore-submodules=dirty', commit, '--']),
    ...repository.records(['ls-files', '-z', '--modified', '--others', '--exclude-standard']),
  ].map((path) => affected(join(repository.root, path.replace(/\/$/, ''))));

  const { links, submodules } = tracked(repository);
  const present = submodules.filter((path) => existsSync(join(path, '.git')) && realpathSync.native(path) === path);
  const absent = submodules.filter((path) => paths.includes(path) && !present.includes(path));
  // Git would look into a submodule with that submodule's own filters.
  const inner = present.map((path) => changesSince(repository.submodule(path), 'HEAD'));
  const all = [{ paths, links, absent }, ...inner];
  return {
    paths: all.flatMap((part) => part.paths),
    links: all.flatMap((part) => part.links),
    absent: all.flatMap((part) => part.absent),
  };
}

/** Changes that someone else has listed, as pre-commit does. */
export function listedChanges(repository: Repository, paths: readonly string[]): Changes {
  return { paths, links: tracked(repository).links, absent: [] };
}
