import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { sha256Of } from '../core/digest.js';
import { followed, rootAbove, wayDown } from '../core/paths.js';
import { isAddress } from '../core/remote/address.js';

const SKILL_FILE = /\/skill\.md$/i;

/** A password or a query may be a secret. The query still tells one download from another, so its hash stays. */
export function addressName(address: URL): string {
  const query = address.search && `?${sha256Of(address.search).slice(0, 16)}`;
  return address.origin + address.pathname.replace(/\/+$/, '') + query + address.hash;
}

/** A target's file or folder, and the `#key` of an entry in it. The key is its author's text, and never a path. */
export function splitEntry(target: string, location = target): [path: string, entry: string] {
  return target.startsWith(`${location}#`) ? [location, target.slice(location.length)] : [target, ''];
}

/**
 * How a baseline or configuration in `folder` names the skill at a target: by where it lies, which its author does
 * not choose. A repository is never looked for from the skill, which could bring a `.git` of its own.
 */
export function skillNamer(folder: string): (target: string, location?: string) => string {
  const home = followed(resolve(folder));
  const roots = [rootAbove(home), home, rootAbove(process.cwd())].filter((root) => root !== undefined);
  const nameOf = (target: string) => {
    if (isAddress(target) && URL.canParse(target)) return addressName(new URL(target));
    const [onDisk = '', ...members] = target.split('!/');
    if (target === '-' || !existsSync(onDisk)) return target;
    const path = followed(resolve(onDisk));
    const way = relative(roots.find((root) => wayDown(root, path) !== undefined) ?? home, path);
    return `/${[way.split(sep).join('/'), ...members].join('!/')}`.replace(SKILL_FILE, '').slice(1) || '.';
  };
  return (target, location) => {
    const [path, entry] = splitEntry(target, location);
    return nameOf(path) + entry;
  };
}
