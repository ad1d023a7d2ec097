import type Pg from 'pg';
import { StoreUnavailable } from './store-unavailable.js';

const PATIENCE_MS = 5000;

/**
 * A frozen or cut-off server closes no connection, and a time limit on queries would end a long migration too.
 * So while work is slow, the server is asked for a new connection, and the work is given up only if it does not answer.
 */
export class ServerWatch {
  private asking: Promise<boolean> | undefined;

  constructor(private readonly newClient: () => Pg.Client) {}

  /** Work that is given up is not cancelled: it goes on if the server comes back. */
  during<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const timer = setInterval(async () => {
        this.asking ??= this.answers().finally(() => (this.asking = undefined));
        if (await this.asking) return;
        clearInterval(timer);
        reject(new StoreUnavailable('The database has stopped answering'));
      }, PATIENCE_MS);
      work.then(resolve, reject).finally(() => clearInterval(timer));
    });
  }

  private async answers(): Promise<boolean> {
    const client = this.newClient().on('error', () => {});
    try {
      await client.connect();
      return true;
    } catch (error) {
      // A refusal, such as of one connection too many, is an answer.
      return error instanceof Error && 'severity' in error;
    } finally {
      void client.end();
    }
  }
}
