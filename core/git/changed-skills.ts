import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { InputError } from '../input-error.js';
import { wayDown, withParents } from '../paths.js';
import type { Discovery } from '../skill/discovery.js';
import { excluderOf } from '../skill/exclusion.js';
import { isEntryName } from '../skill/from-files.js';
import { TargetError, targetError } from '../skill/member.js';
import type { Changes } from './changes.js';

/** A path as written and where its links lead. Git composes the accents that macOS stores apart. */
function places(path: string): string[] {
  const written = resolve(path);
  return [written, ...(existsSync(path) ? [realpathSync.native(path)] : [])].map((place) => place.normalize());
}

/** The archive that a target lies in, if it does. A folder's name may end in `!` too. */
function onDisk(target: string): string {
  const starts = [...target.matchAll(/!\//g)].map(({ index }) => target.slice(0, index));
  return existsSync(target) ? target : (starts.find((path) => existsSync(path) && statSync(path).isFile()) ?? target);
}

/** Whether a path changed, holds a change, or lies in a folder or behind a link that changed as a whole. */
function changeTest({ paths, links }: Changes): (path: string) => boolean {
  const changed = new Set(paths.flatMap(places));
  const holders = new Set([...changed].flatMap(withParents));
  const isChanged = (path: string) =>
    places(path).some((place) => holders.has(place) || withParents(place).some((above) => changed.has(above)));
  for (const holder of links.filter(isChanged).flatMap((link) => withParents(link.normalize()))) holders.add(holder);
  return isChanged;
}

/** Narrows what was found under `targets` to the skills that the changes touch, each with all its files. */
export async function changedSkills(
  found: Discovery,
  changes: Changes,
  targets: readonly string[],
  exclude: readonly string[],
): Promise<Discovery> {
  const isChanged = changeTest(changes);
  const selected = (target: string) => {
    const given = onDisk(target);
    const path = isEntryName(basename(given)) ? dirname(given) : given;
    // A name that is not UTF-8 cannot be followed on disk, so nothing shows it to be unchanged.
    return isChanged(path) || !existsSync(path);
  };
  const matters = (error: InputError) => {
    if (!(error instanceof TargetError)) return true;
    if (error.fault !== 'missing') return selected(error.target);
    // A folder may hold no skill, or go with its last one. A path that never was is a mistake.
    return !existsSync(error.target) && !isChanged(error.target);
  };

  const excluder = await excluderOf(exclude);
  const wanted = (submodule: string) =>
    targets.some((target) => {
      const way = wayDown(places(target).at(-1) ?? target, submodule);
      return way !== undefined && !withParents(way).some(excluder(`${target.replace(/\/$/, '')}/`));
    });
  const unseen = changes.absent
    .filter(wanted)
    .map((path) =>
      targetError('missing', path, 'this submodule changed and is not checked out; check it out, or --exclude it'),
    );

  return {
    sources: found.sources.filter(({ target, paths = [target] }) => paths.some(selected)),
    errors: [...found.errors.filter(matters), ...unseen],
    strayFiles: 0,
  };
}
