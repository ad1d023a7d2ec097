import { type Settings, skillLimits } from '../../../config/schema.js';
import { parseAddress, segmentsOf, shownAddress } from '../../../core/remote/address.js';
import { type GitHubPlace, gitHubPlace } from '../../../core/remote/github.js';
import { bodyOf, getPatiently } from '../../../core/remote/request.js';
import { Allowance } from '../../../core/skill/archive/allowance.js';
import { openArchive } from '../../../core/skill/archive/open-archive.js';
import { snapshotFolder } from '../../../core/skill/archive/snapshot.js';
import { discoverBytes } from '../../../core/skill/discover.js';
import { searchOpened } from '../../../core/skill/discover-archive.js';
import { type Discovery, failed, isBarren, nothingToScan, type SearchOptions } from '../../../core/skill/discovery.js';
import { excluderOf } from '../../../core/skill/exclusion.js';
import { decodeBytes, type HttpClient, type HttpResponse, InputError } from '../../contracts/index.js';
import { causeOf } from '../../runtime/failure.js';
import { inject, injectable } from '../../runtime/injection.js';
import { HTTP, SETTINGS } from '../../runtime/tokens.js';
import { requireNetwork } from './require-network.js';

const WEB_PAGE = /^\s*<(?:!doctype html|html)/i;
const NOT_ON_GITHUB = 'GitHub has no such repository, branch, folder or file; a private one needs GITHUB_TOKEN';
const ON_GITHUB = {
  401: 'GitHub refused GITHUB_TOKEN',
  403: 'GitHub refused the request; GITHUB_TOKEN raises its rate limit',
  404: NOT_ON_GITHUB,
};

/** Downloads what an address holds, into memory, and finds the skills in it. */
@injectable()
export class DiscoverAddress {
  constructor(
    @inject(HTTP) private readonly http: HttpClient,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** A download that fails is among the discovery's errors. */
  async run(address: string, exclude: readonly string[]): Promise<Discovery> {
    requireNetwork(this.settings, 'an address');
    const url = parseAddress(address, 'a target');
    const target = shownAddress(url);
    const options = { limits: skillLimits(this.settings), exclude };
    try {
      const place = gitHubPlace(url, this.settings.github);
      if (place && 'snapshots' in place) return await this.discoverFolder(place, target, options);
      const bytes = place ? bodyOf(await this.getFromGitHub(place.file), ON_GITHUB) : this.fileIn(await this.get(url));
      return await discoverBytes(bytes, target, fileNameOf(url), options);
    } catch (error) {
      const { token } = this.settings.github;
      const cause = causeOf(error);
      const fault = error instanceof InputError ? error.fault : 'invalid';
      return failed(fault, target, token ? cause.replaceAll(token, '****') : cause);
    }
  }

  /** A sign-in page or a skill's shop window would be found clean, which says nothing of the skill. */
  private fileIn(response: HttpResponse): Uint8Array {
    const bytes = bodyOf(response);
    if (!response.headers['content-type']?.includes('html')) return bytes;
    if (!WEB_PAGE.test(decodeBytes(bytes.subarray(0, 1024)))) return bytes;
    throw new InputError('unparsable', 'it is a web page; give the address of a raw file, an archive or a repository');
  }

  private async discoverFolder(
    { snapshots, joint }: Exclude<GitHubPlace, { file: URL }>,
    target: string,
    { limits, exclude }: SearchOptions,
  ): Promise<Discovery> {
    for (const { zipball, folder } of snapshots) {
      const response = await this.getFromGitHub(zipball);
      if (response.status === 404) continue;
      const allowance = new Allowance(limits);
      const archive = snapshotFolder(await openArchive(target, bodyOf(response, ON_GITHUB), allowance), folder);
      if (archive.members.length === 0 && !archive.fault) continue;
      const place = { target, prefix: target + joint, location: folder };
      const discovery = await searchOpened(archive, place, await excluderOf(exclude), allowance);
      return isBarren(discovery) ? nothingToScan(target, discovery) : discovery;
    }
    throw new InputError('missing', NOT_ON_GITHUB);
  }

  private getFromGitHub(url: URL): Promise<HttpResponse> {
    const { token } = this.settings.github;
    return this.get(url, token ? { authorization: `Bearer ${token}` } : {});
  }

  /** The user typed the address or configured its host. A redirect to another origin is guarded. */
  private get(url: URL, headers?: Record<string, string>): Promise<HttpResponse> {
    const { scan, registry } = this.settings;
    return getPatiently(this.http, { url: url.href, trusted: true, headers, maxBytes: scan.max_bundle_size }, registry);
  }
}

/** Rules go by a file's extension, and an address without one is taken for a skill file. */
function fileNameOf(url: URL): string {
  return /[^/\\]+\.[a-z]\w*$/i.exec(segmentsOf(url).at(-1) ?? '')?.[0] ?? 'SKILL.md';
}
