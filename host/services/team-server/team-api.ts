import type { Settings } from '../../../config/schema.js';
import { InputError } from '../../../core/input-error.js';
import { ServerError } from '../../../core/remote/server-error.js';
import { connect, explained } from './connect.js';
import { allPages, type ServerConnection, type ServerRequest } from './connection.js';

const has = (value: unknown, field: PropertyKey) => typeof value === 'object' && value !== null && field in value;

/** The routes of the team's server, for the commands that would otherwise use a database here. */
export class TeamApi {
  readonly #connection: ServerConnection;
  readonly #timeout: number;

  /** `worksAlone` is whether the command can do without a server. */
  constructor(
    settings: Settings,
    notify: (notice: string) => void,
    private readonly worksAlone = true,
  ) {
    this.#connection = connect(settings, notify);
    this.#timeout = settings.server.scan_timeout;
  }

  get address(): string {
    return this.#connection.address;
  }

  /** `field` tells the answer from that of something else at this address. */
  get<Answer>(path: string, field: keyof Answer): Promise<Answer> {
    return this.#ask({ path, isAnswer: (value): value is Answer => has(value, field) });
  }

  post<Answer>(path: string, body: object, field: keyof Answer): Promise<Answer> {
    return this.#ask({ path, body, isAnswer: (value): value is Answer => has(value, field) });
  }

  put<Answer>(path: string, body: object, field: keyof Answer): Promise<Answer> {
    return this.#ask({ path, method: 'PUT', body, isAnswer: (value): value is Answer => has(value, field) });
  }

  async delete(path: string): Promise<void> {
    await this.#ask({ path, method: 'DELETE', isAnswer: (value): value is undefined => value === undefined });
  }

  list<Row>(path: string): Promise<Row[]> {
    return this.#ask({ path, isAnswer: (value): value is Row[] => Array.isArray(value) });
  }

  allPages<Row>(path: string): Promise<Row[]> {
    return allPages(path, (page) => this.list<Row>(page));
  }

  download(path: string): Promise<Uint8Array> {
    return this.#ask({ path, raw: true, isAnswer: (value): value is Uint8Array => value instanceof Uint8Array });
  }

  async #ask<Answer>(request: Omit<ServerRequest<Answer>, 'timeout'>): Promise<Answer> {
    try {
      return await this.#connection.ask({ ...request, timeout: this.#timeout });
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      const { message } = explained(error) as InputError;
      const unserved = error.status === null || error.status === 401 || error.status === 403;
      throw new InputError(
        'invalid',
        unserved && this.worksAlone ? `${message}. With --no-server, this command stays on this machine` : message,
        { cause: error },
      );
    }
  }
}
