import { existsSync, realpathSync } from 'node:fs';
import { sha256Of } from '../../digest.js';
import { shownAddress } from '../../remote/address.js';
import { type GitHubSettings, repositoryAt } from '../../remote/github.js';
import { maskSecrets } from '../../text/evidence.js';

/** Where a skill came from. */
export interface Origin {
  /** The same for every version from one source. A hash, since an address may hold a key. Null when it is not known. */
  readonly id: string | null;
  /** For people, without secrets. */
  readonly shown: string;
}

const VERSION = /v?\d+(?:\.\d+)+/g;
const ENTRY = /[\\/]skill\.md$/i;
/** These change from one download to the next, and do not choose the skill. */
const PASSING_PARAMETER = /token|key|sig|secret|auth|passw|credential|expir|^version$|^x-(?:amz|goog)-/i;

const originOf = (parts: readonly unknown[], shown: string): Origin => ({
  id: sha256Of(JSON.stringify(parts)),
  shown: maskSecrets(shown),
});

/** `pdf-1.0.zip` and `pdf-2.0.zip` in one folder are one source. */
export function pathOrigin(target: string): Origin {
  const path = [target, ...target.split('!/', 1)].find((candidate) => existsSync(candidate));
  if (path === undefined || path === '-') return { id: null, shown: 'standard input' };
  const real = realpathSync(path).replace(ENTRY, '');
  return originOf(['path', real.replace(/[^\\/]*$/, (name) => name.replace(VERSION, ''))], real);
}

/** Every branch, tag and commit of a repository is one source. */
export function addressOrigin(url: URL, github: GitHubSettings): Origin {
  const repository = repositoryAt(url, github);
  const query = [...url.searchParams].filter(([name]) => !PASSING_PARAMETER.test(name));
  const parts = repository
    ? ['github', github.url, repository.join('/').toLowerCase()]
    : ['address', url.origin, url.pathname.replace(VERSION, ''), query];
  return originOf(parts, shownAddress(url));
}

/** `reference` names the publisher too, and no version. */
export function registryOrigin({ id, url }: { id: string; url: string }, reference: string): Origin {
  const address = URL.parse(url);
  const at = address ? shownAddress(address) : '';
  return originOf(['registry', id, at, reference], `${id}:${reference}${at && ` at ${at}`}`);
}
