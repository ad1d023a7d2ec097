import { setTimeout as sleep } from 'node:timers/promises';
import type { HttpClient, HttpFailure, HttpRequest, HttpResponse } from '../../../core/http-client.js';
import { InputError } from '../../../core/input-error.js';
import { delayAskedFor } from '../../../core/remote/request.js';
import { RateLimitError, ServerError } from '../../../core/remote/server-error.js';
import { decodeBytes } from '../../../core/text/decode-bytes.js';
import { safeText } from '../../../core/text/evidence.js';

const MAX_ANSWER_SIZE = 256 * 1024 * 1024;

export interface ServerRequest<Answer> {
  /** Below `/api/v1`, with its query. */
  readonly path: string;
  /** GET, or with a body POST, unless given. */
  readonly method?: HttpRequest['method'];
  readonly body?: object;
  /** Seconds for each try. */
  readonly timeout: number;
  /** The statuses whose `Retry-After` is waited for. 429, and the 503 of a full queue, unless given. */
  readonly waitFor?: readonly number[];
  /** The answer is the body as it came, and not its JSON. */
  readonly raw?: boolean;
  isAnswer(value: unknown): value is Answer;
}

export interface ServerAccess {
  readonly url: string;
  readonly key: string;
  /** The most seconds that one request waits, over all its tries. */
  readonly maxWait: number;
  onWait?(seconds: number): void;
}

const LONGEST_PAGE = 1000;

/** Every row of a route that gives pages. A first page alone would pass for the whole answer to "who has it". */
export async function allPages<Row>(path: string, list: (path: string) => Promise<Row[]>): Promise<Row[]> {
  const rows: Row[] = [];
  for (;;) {
    const page = await list(`${path}${path.includes('?') ? '&' : '?'}limit=${LONGEST_PAGE}&offset=${rows.length}`);
    rows.push(...page);
    if (page.length < LONGEST_PAGE) return rows;
  }
}

function jsonOf({ body }: HttpResponse): unknown {
  try {
    return JSON.parse(decodeBytes(body));
  } catch {
    return undefined;
  }
}

/** Asks an svc server. It follows no redirect, so the key goes to this address alone. */
export class ServerConnection {
  /** Fit to show. */
  readonly address: string;

  constructor(
    private readonly http: HttpClient,
    private readonly access: ServerAccess,
  ) {
    const url = URL.parse(access.url);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
      throw new InputError('invalid', "The server's URL must be an HTTP or HTTPS address with no password or query");
    }
    if (/[^ -~]/.test(access.key))
      throw new InputError('invalid', "The server's key holds a character that no key has");
    this.address = url.origin + url.pathname.replace(/(?:\/api\/v1)?\/*$/, '');
  }

  /** Throws a `ServerError` for anything but the answer. */
  async ask<Answer>(request: ServerRequest<Answer>): Promise<Answer> {
    const { waitFor = [429, 503] } = request;
    const body = request.body && JSON.stringify(request.body);
    for (let waited = 0; ; ) {
      const response = await this.send(request, body);
      const { status, headers } = response;
      const succeeded = status >= 200 && status < 300;
      const answer = succeeded && request.raw ? response.body : jsonOf(response);
      if (succeeded && request.isAnswer(answer)) return answer;
      const asked = delayAskedFor(headers, Date.now()) ?? (status === 429 ? 1 : undefined);
      const delay = Math.max(1, asked ?? 0);
      waited += delay;
      if (asked === undefined || !waitFor.includes(status) || waited > this.access.maxWait) {
        const detail = this.detailOf(status, answer);
        const message = `${this.address} answered ${status}: ${safeText(detail, 300)}`;
        throw status === 429 ? new RateLimitError(message, detail, delay) : new ServerError(message, status, detail);
      }
      this.access.onWait?.(delay);
      await sleep(delay * 1000);
    }
  }

  private async send(
    { path, method, timeout }: ServerRequest<unknown>,
    body: string | undefined,
  ): Promise<HttpResponse> {
    const { key } = this.access;
    try {
      return await this.http.request({
        url: `${this.address}/api/v1${path}`,
        trusted: true,
        method: method ?? (body === undefined ? 'GET' : 'POST'),
        headers: { ...(body && { 'Content-Type': 'application/json' }), ...(key && { 'X-API-Key': key }) },
        body,
        timeout,
        maxBytes: MAX_ANSWER_SIZE,
      });
    } catch (error) {
      const { reason } = error as HttpFailure;
      throw new ServerError(`${this.address} cannot be reached: ${reason}`, null, reason);
    }
  }

  private detailOf(status: number, answer: unknown): string {
    if (status >= 300 && status < 400) return 'a redirect, which is never followed with a key; give the final address';
    const { detail } = Object(answer);
    if (typeof detail !== 'string') return 'what it sent is not an answer of svc';
    return this.access.key ? detail.replaceAll(this.access.key, '****') : detail;
  }
}
