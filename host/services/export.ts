import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Settings } from '../../config/schema.js';
import type { Store } from '../../core/store/store.js';
import { StoreUnavailable } from '../../core/store/store-unavailable.js';
import { type ExportDocument, type ExportRequest, InputError } from '../contracts/index.js';
import { causeOf, withinTime } from '../runtime/failure.js';
import { inject, injectable } from '../runtime/injection.js';
import { PluginFailure, Providers } from '../runtime/providers.js';
import { SETTINGS, STORE } from '../runtime/tokens.js';

export interface StartedExport {
  readonly status: number;
  /** With `Content-Type`. */
  readonly headers: Readonly<Record<string, string>>;
  readonly chunks: AsyncIterable<string>;
}

function headOf({ status = 200, mediaType, headers: given }: ExportDocument): Omit<StartedExport, 'chunks'> {
  if (!Number.isInteger(status) || status < 200 || status > 599) throw new Error('its status is not one of HTTP');
  const headers = { ...given, 'Content-Type': mediaType };
  for (const [name, value] of Object.entries(headers)) {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  }
  return { status, headers };
}

async function* chunksOf({ body }: ExportDocument): AsyncGenerator<string> {
  for await (const chunk of body) {
    if (typeof chunk !== 'string') throw new Error('its body holds something other than text');
    yield chunk;
  }
}

/** Runs an exporter over the store. */
@injectable()
export class Export {
  constructor(
    @inject(Providers) private readonly providers: Providers,
    @inject(STORE) private readonly store: Store,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async run(id: string, request: Omit<ExportRequest, 'source'>): Promise<StartedExport> {
    const exporter = await this.providers.get('exporters', id);
    return this.start(id, await this.step(id, () => exporter.export({ ...request, source: this.store.exports })));
  }

  /** The host's refusal in the exporter's own form, if it has one. */
  async refusal(id: string, status: number, detail: string): Promise<StartedExport | undefined> {
    const exporter = await this.providers.get('exporters', id);
    const document = await this.step(id, () => exporter.refusal?.(status, detail));
    return document && this.start(id, document);
  }

  /** Waits for the first chunk, so that an export which cannot begin fails before anything is sent. */
  private async start(id: string, document: ExportDocument): Promise<StartedExport> {
    const head = await this.step(id, () => headOf(document));
    const body = chunksOf(document);
    const pull = () => this.step(id, () => body.next());
    const first = await pull();
    async function* chunks() {
      try {
        for (let next = first; !next.done; next = await pull()) yield next.value;
      } finally {
        // Not awaited: an exporter that hangs would never answer.
        body.return(undefined).catch(() => {});
      }
    }
    return { ...head, chunks: chunks() };
  }

  private async step<Value>(id: string, work: () => Value | Promise<Value>): Promise<Value> {
    try {
      return await withinTime(this.settings.scan.layer_timeout, async () => work());
    } catch (cause) {
      if (cause instanceof InputError || cause instanceof StoreUnavailable) throw cause;
      throw new PluginFailure(`Exporter ${id} failed: ${causeOf(cause)}`, { cause });
    }
  }
}
