import { createReadStream } from 'node:fs';
import { resolve as absolute, parse } from 'node:path';
import { Command, Option } from 'clipanion';
import { InputError } from '../../../core/input-error.js';
import { refuseIfTooLarge } from '../../../core/intel/import/limits.js';
import { printable } from '../../../core/text/evidence.js';
import type { IntelDocument } from '../../contracts/index.js';
import type { IngestResult } from '../../services/ingest.js';
import { type Reply, ServiceCommand, type Services } from './service-command.js';
import { choice } from './svc-command.js';

/** Counts as it reads, because a pipe has no size to ask for. */
async function readDocument(file: string): Promise<IntelDocument> {
  const { decodeBytes } = await import('../../../core/text/decode-bytes.js');
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      refuseIfTooLarge(size);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new InputError('invalid', `${file}: ${(error as Error).message}`, { cause: error });
  }
  return { text: decodeBytes(Buffer.concat(chunks)), name: file === '-' ? 'Imported indicators' : parse(file).name };
}

abstract class IngestCommand extends ServiceCommand {
  noMerge = Option.Boolean('--no-merge', false, { description: 'Leave campaigns that exist as they are' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would change, and change nothing' });

  protected async ingest(
    { resolve, audit }: Services,
    asked: string,
    load: () => Promise<IntelDocument>,
  ): Promise<IngestResult> {
    const [{ Ingest }, { Providers }] = await Promise.all([
      import('../../services/ingest.js'),
      import('../../runtime/providers.js'),
    ]);
    const format = choice('The format', asked, resolve(Providers).ids('importers'));
    const result = await resolve(Ingest).run({
      format,
      document: await load(),
      merge: !this.noMerge,
      dryRun: this.dryRun,
    });
    if (!this.dryRun) await audit('intel.ingest', '/ingest');
    return result;
  }

  protected reply({ store }: Services, result: IngestResult): Reply {
    const lines = [
      ...(this.dryRun ? ['Dry run: nothing was changed.'] : []),
      `Database: ${printable(store.engine === 'sqlite' ? absolute(store.name) : store.name)}`,
      `Campaigns: ${result.campaigns_added} added, ${result.campaigns_updated} updated`,
      `Signatures: ${result.signatures_added} added, ${result.signatures_skipped} skipped as duplicates`,
      ...(result.errors.length > 0 ? ['Left out:', ...result.errors.map((error) => `  ${error}`)] : []),
    ];
    return { json: result, text: `${lines.join('\n')}\n` };
  }
}

export class IngestFileCommand extends IngestCommand {
  static override paths = [['ingest']];
  static override usage = Command.Usage({
    description: 'Import campaigns and signatures from a file',
    details: 'The format is json, csv, stix, or one that a plugin provides. The file `-` is standard input.',
    examples: [['See what a feed would add', '$0 ingest csv feed.csv --dry-run']],
  });

  importer = Option.String({ name: 'format' });
  file = Option.String({ name: 'file' });

  protected async ask(services: Services): Promise<Reply> {
    return this.reply(services, await this.ingest(services, this.importer, () => readDocument(this.file)));
  }
}

export class IngestUrlCommand extends IngestCommand {
  static override paths = [['ingest', 'url']];
  static override usage = Command.Usage({
    description: 'Import campaigns and signatures from an address',
    details: 'Only the host is ever shown or stored, so a key may stand in a header, the path or the query.',
    examples: [
      ['A feed with a key', '$0 ingest url https://feeds.example/recent.csv --format csv --header "Auth-Key: $KEY"'],
    ],
  });

  /** Here `--format` is the feed's, and not the output's. */
  override format = 'text';
  importer = Option.String('--format', 'json', {
    description: "The feed's format: json (default), csv, stix or a plugin's",
  });
  headers = Option.Array('--header', [], { description: '"Name: value" to send; repeatable' });
  /** Takes them all, because clipanion would repeat a surplus one: the key of a header without quotes. */
  addresses = Option.Rest({ name: 'url' });

  protected async ask(services: Services): Promise<Reply> {
    const [address, ...surplus] = this.addresses;
    if (address === undefined || surplus.length > 0) {
      throw new InputError('invalid', 'Give one URL, and put quotes around each --header');
    }
    const { FeedAddress, FetchFeed } = await import('../../services/fetch-feed.js');
    const feed = new FeedAddress(address, this.headers);
    const fetch = () => services.resolve(FetchFeed).run(feed);
    const result = await this.ingest(services, this.importer, fetch).catch((error: Error) => {
      throw new InputError('invalid', feed.redact(error.message));
    });
    return this.reply(services, { ...result, errors: result.errors.map((error) => feed.redact(error)) });
  }
}
