import { addressBelow, parseAddress, segmentsOf } from './address.js';

export interface GitHubSettings {
  readonly url: string;
  readonly api_url: string;
  readonly raw_url: string;
  readonly token: string;
}

/** One way to read an address: the archive of a branch, tag or commit, and a folder in it. */
export interface Snapshot {
  readonly zipball: URL;
  readonly folder: string;
}

/** Every address here lies under a configured one, so the token may go to it. */
export type GitHubPlace =
  | { readonly file: URL }
  | {
      /** A branch's name may hold slashes, so only GitHub can tell which of these is meant. */
      readonly snapshots: readonly Snapshot[];
      /** What stands between the address and a path in it. */
      readonly joint: string;
    };

const MAX_REF_SEGMENTS = 8;
const ARCHIVE_ENDING = /\.(?:zip|tar\.gz)$/;

function basesOf({ url, api_url, raw_url }: GitHubSettings): Record<'site' | 'api' | 'raw', URL> {
  const site = parseAddress(url, 'SVC_GITHUB_URL');
  const [api, raw] =
    site.host === 'github.com'
      ? ['https://api.github.com', 'https://raw.githubusercontent.com']
      : [addressBelow(site, ['api', 'v3']).href, addressBelow(site, ['raw']).href];
  return {
    site,
    api: parseAddress(api_url || api, 'SVC_GITHUB_API_URL'),
    raw: parseAddress(raw_url || raw, 'SVC_GITHUB_RAW_URL'),
  };
}

/** What follows `base` in the address. Empty when it lies elsewhere. */
function below(base: URL, url: URL): string[] {
  const [start, segments] = [segmentsOf(base), segmentsOf(url)];
  const sameHost = url.host === base.host || url.host === `www.${base.host}`;
  return sameHost && start.every((segment, index) => segment === segments[index]) ? segments.slice(start.length) : [];
}

/** Undefined for an address that is no repository, folder or file on GitHub. */
export function gitHubPlace(url: URL, settings: GitHubSettings): GitHubPlace | undefined {
  const { site, api, raw } = basesOf(settings);
  const rawPath = below(raw, url);
  if (rawPath.length > 0) return { file: Object.assign(addressBelow(raw, rawPath), { search: url.search }) };

  const [owner, name, view, ...rest] = below(site, url);
  if (owner === undefined || name === undefined) return undefined;
  const repository = [owner, name.replace(/\.git$/, '')];
  const snapshot = (ref: readonly string[], folder: readonly string[] = []): Snapshot => ({
    zipball: addressBelow(api, ['repos', ...repository, 'zipball', ...ref]),
    folder: folder.join('/'),
  });
  if (view === undefined) return { snapshots: [snapshot([])], joint: '/tree/HEAD/' };

  const path = rest.flatMap((segment) => segment.split('/'));
  if (path.length === 0) return undefined;
  switch (view) {
    case 'blob':
    case 'raw':
      return { file: addressBelow(raw, [...repository, ...path]) };
    case 'archive':
      return { snapshots: [snapshot(path.join('/').replace(ARCHIVE_ENDING, '').split('/'))], joint: '!/' };
    case 'tree': {
      const ends = path.slice(0, MAX_REF_SEGMENTS).map((_, index) => index + 1);
      return { snapshots: ends.map((end) => snapshot(path.slice(0, end), path.slice(end))), joint: '/' };
    }
    default:
      return undefined;
  }
}
