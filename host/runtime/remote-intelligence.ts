import type { MessagePort } from 'node:worker_threads';
import type { Intelligence, IntelRevision } from '../contracts/index.js';
import { causeOf } from './failure.js';
import type { IntelAnswer, IntelQuestion } from './worker-protocol.js';

/** The main thread's side. */
export async function answerQuestion(
  intelligence: Intelligence,
  question: IntelQuestion,
  port: MessagePort,
): Promise<void> {
  const { ticket, method, keys } = question;
  try {
    port.postMessage({ ticket, value: await intelligence[method](keys) } satisfies IntelAnswer);
  } catch (error) {
    port.postMessage({ ticket, error: causeOf(error) } satisfies IntelAnswer);
  }
}

type Answer<Method extends keyof Intelligence> = Awaited<ReturnType<Intelligence[Method]>>;

/** A worker's side. Layers keep it for the worker's life, and it asks over the port of the task in hand. */
export class RemoteIntelligence implements Intelligence {
  private readonly waiting = new Map<number, (answer: IntelAnswer) => void>();
  private port: MessagePort | undefined;
  private known: IntelRevision | undefined;
  private tickets = 0;

  readonly revision = async () => this.known ?? this.ask('revision');
  readonly patterns = () => this.ask('patterns');
  readonly lookup = async (keys: readonly string[]) => (keys.length === 0 ? [] : this.ask('lookup', keys));
  readonly publishers = (handles: readonly string[]) => this.ask('publishers', handles);

  connect(port: MessagePort, revision: IntelRevision | undefined): void {
    this.known = revision;
    this.port = port.on('message', (answer: IntelAnswer) => this.waiting.get(answer.ticket)?.(answer));
  }

  /** A layer may have kept an open question for later scans, so each is refused and none is left to hang. */
  disconnect(): void {
    this.port = undefined;
    this.known = undefined;
    for (const [ticket, settle] of this.waiting) settle({ ticket, error: 'the scan ended before the answer came' });
  }

  private ask<Method extends keyof Intelligence>(
    method: Method,
    keys: readonly string[] = [],
  ): Promise<Answer<Method>> {
    return new Promise((resolve, reject) => {
      if (this.port === undefined) throw new Error('the intelligence can be asked only during a scan');
      const ticket = this.tickets++;
      this.port.postMessage({ type: 'question', ticket, method, keys } satisfies IntelQuestion);
      this.waiting.set(ticket, (answer) => {
        this.waiting.delete(ticket);
        if ('error' in answer) reject(new Error(answer.error));
        else resolve(answer.value as Answer<Method>);
      });
    });
  }
}
