import type { HttpClient, HttpResponse } from '../../http-client.js';
import { InputError } from '../../input-error.js';
import { causeOf } from '../../skill/member.js';
import { MASK } from '../../text/secrets/values.js';
import { addressBelow } from '../address.js';
import { basesOf, type GitHubSettings, type Repository, repositoryAt } from '../github.js';
import { jsonRows, MAX_JSON_BYTES, parseAnswer } from '../json.js';
import { bodyOf, getPatiently, type Patience, RateLimited } from '../request.js';

export interface TreeEntry {
  readonly path: string;
  readonly kind: 'file' | 'link' | 'folder' | 'submodule';
  /** Of the blob, the tree or the submodule's commit. */
  readonly id: string;
  readonly size: number;
  readonly executable: boolean;
}

export interface Listing {
  readonly entries: readonly TreeEntry[];
  readonly truncated: boolean;
}

export const NOT_ON_GITHUB = 'GitHub has no such repository, branch, folder or file; a private one needs GITHUB_TOKEN';
const MEANINGS = { 401: 'GitHub refused GITHUB_TOKEN', 403: 'GitHub refused the request', 404: NOT_ON_GITHUB };
const KINDS: Readonly<Record<number, TreeEntry['kind']>> = { 40000: 'folder', 120000: 'link', 160000: 'submodule' };

/** GitHub's routes. Every error is free of the token. */
export class GitHubClient {
  readonly #bases;
  /** Once a request has had no answer, or has waited in vain, the hundreds that may follow do not try. */
  #failure: InputError | undefined;

  constructor(
    private readonly http: HttpClient,
    private readonly settings: GitHubSettings,
    private readonly patience: Patience,
    private readonly maxBytes: number,
  ) {
    this.#bases = basesOf(settings);
  }

  /** Undefined when there is no such repository or ref, and null when it is larger than `maxBytes`. */
  async archive(repository: Repository, ref: readonly string[], maxBytes: number) {
    const url = addressBelow(this.#bases.api, ['repos', ...repository, 'zipball', ...ref]);
    const response = await this.get(url, Math.max(1, Math.min(maxBytes, this.maxBytes)));
    if (response.status === 404) return undefined;
    return response.status === 200 && response.truncated ? null : this.bodyOf(response);
  }

  async tree(repository: Repository, id: string, recursive: boolean): Promise<Listing> {
    const url = addressBelow(this.#bases.api, ['repos', ...repository, 'git', 'trees', id]);
    if (recursive) url.search = 'recursive=1';
    const answer = parseAnswer(this.bodyOf(await this.get(url, MAX_JSON_BYTES)));
    const entries = jsonRows(answer, 'tree').map(({ path, mode, sha, size }) => ({
      path: String(path),
      kind: KINDS[Number(mode)] ?? 'file',
      id: String(sha),
      size: Number(size) || 0,
      executable: mode === '100755',
    }));
    return { entries, truncated: answer.truncated === true };
  }

  /** As Git stores it. Raw files do not count towards the API's rate limit. */
  blob(repository: Repository, commit: string, { path, size }: TreeEntry): Promise<Uint8Array> {
    return this.rawFile(addressBelow(this.#bases.raw, [...repository, ...`${commit}/${path}`.split('/')]), size + 1);
  }

  async rawFile(url: URL, maxBytes = this.maxBytes): Promise<Uint8Array> {
    return this.bodyOf(await this.get(url, maxBytes));
  }

  /** The site, unlike the host of raw files, leads to the object itself. It is not sent the token. */
  async lfsObject(repository: Repository, commit: string, path: string, size: number): Promise<Uint8Array> {
    const url = addressBelow(this.#bases.site, [...repository, 'raw', ...`${commit}/${path}`.split('/')]);
    return this.bodyOf(await this.get(url, size + 1, ''));
  }

  /** The repository that a submodule's address names, if it is on this GitHub. */
  repositoryOf(address: string, parent: Repository): Repository | undefined {
    const { site } = this.#bases;
    const overSsh = `git@${site.hostname}`;
    const written = address.replace(`ssh://${overSsh}/`, '../../').replace(`${overSsh}:`, '../../');
    const url = URL.parse(written, `${addressBelow(site, parent).href}/`);
    return url ? repositoryAt(url, this.settings) : undefined;
  }

  private async get(url: URL, maxBytes: number, token = this.settings.token): Promise<HttpResponse> {
    if (this.#failure) throw this.#failure;
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    const request = { url: url.href, trusted: true, headers, maxBytes: Math.max(maxBytes, 1024), truncate: true };
    try {
      return await getPatiently(this.http, request, this.patience);
    } catch (error) {
      const advice = error instanceof RateLimited && !token ? '; GITHUB_TOKEN raises the limit' : '';
      this.#failure = new InputError('invalid', causeOf(error) + advice);
      throw this.#failure;
    }
  }

  private bodyOf(response: HttpResponse): Uint8Array {
    if (response.status === 200 && response.truncated) {
      throw new InputError('too-large', `the response is larger than ${response.body.length} bytes`);
    }
    try {
      return bodyOf(response, MEANINGS);
    } catch (error) {
      const { token } = this.settings;
      const { fault, message } = error as InputError;
      throw new InputError(fault, token ? message.replaceAll(token, MASK) : message);
    }
  }
}
