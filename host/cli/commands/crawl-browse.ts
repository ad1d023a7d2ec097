import { Command, Option } from 'clipanion';
import { InputError } from '../../../core/input-error.js';
import { jsonText } from '../../../core/reports/json-text.js';
import { Page } from '../../../core/reports/text/page.js';
import { table } from '../../../core/reports/text/table.js';
import { safeText } from '../../../core/text/evidence.js';
import type { SkillListing } from '../../contracts/index.js';
import type { BrowseRegistry } from '../../services/crawl/browse-registry.js';
import { EXIT } from '../exit-status.js';
import { LIMIT_RANGE, registryFlag, registryUrlFlag } from '../flags.js';
import { Output } from '../output.js';
import { wholeNumber } from '../whole-number.js';
import type { Answer } from './registry-command.js';
import { choice, SvcCommand } from './svc-command.js';

const limitFlag = () => Option.String('--limit', '20', { description: 'The most skills to show; 20 unless given' });

function listingsAnswer(listings: readonly SkillListing[]): Answer {
  const rows = listings.map(({ reference, version, summary }) => [
    safeText(reference, 130),
    safeText(version ?? '', 20),
    safeText(summary ?? '', 70),
  ]);
  const text = () => (rows.length > 0 ? table(['Skill', 'Version', 'Summary'], rows) : 'No skills were found.\n');
  return { json: listings, text };
}

/** A command that asks a skill registry one question. */
abstract class BrowsingCommand extends SvcCommand {
  registry = registryFlag();
  registryUrl = registryUrlFlag();
  format = Option.String('--format', 'text', { description: 'text (default) or json' });
  offline = Option.Boolean('--offline', false, { hidden: true });

  protected abstract ask(registry: BrowseRegistry): Promise<Answer>;

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json']);
    const settings = await this.loadSettings([], {
      registry: { id: this.registry, url: this.registryUrl },
      scan: { offline: this.offline || undefined },
    });
    const { BrowseRegistry } = await import('../../services/crawl/browse-registry.js');
    const answer = await this.withHost(settings, { inProcess: true }, (host) => this.ask(host.resolve(BrowseRegistry)));
    const output = new Output();
    await output.write(format === 'json' ? `${jsonText(answer.json, 2)}\n` : answer.text(output.medium));
    return EXIT.passed;
  }
}

export class CrawlSearchCommand extends BrowsingCommand {
  static override paths = [['crawl', 'search']];
  static override usage = Command.Usage({ description: 'Search a registry for skills' });

  limit = limitFlag();
  words = Option.Rest({ name: 'word', required: 1 });

  protected async ask(registry: BrowseRegistry): Promise<Answer> {
    const query = this.words.join(' ').trim();
    if (query === '') throw new InputError('invalid', 'there is nothing to search for');
    return listingsAnswer(await registry.search(query, wholeNumber('--limit', this.limit, LIMIT_RANGE)));
  }
}

export class CrawlListCommand extends BrowsingCommand {
  static override paths = [['crawl', 'list']];
  static override usage = Command.Usage({ description: "List a registry's skills" });

  limit = limitFlag();

  protected async ask(registry: BrowseRegistry): Promise<Answer> {
    return listingsAnswer(await registry.list(wholeNumber('--limit', this.limit, LIMIT_RANGE)));
  }
}

export class CrawlInfoCommand extends BrowsingCommand {
  static override paths = [['crawl', 'info']];
  static override usage = Command.Usage({ description: 'Show what a registry says about a skill' });

  reference = Option.String({ name: 'skill' });

  protected async ask(registry: BrowseRegistry): Promise<Answer> {
    const details = await registry.details(this.reference);
    const { reference, name, summary, version, published, publisher, facts } = details;
    const told = { Name: name, Summary: summary, Version: version, Published: published, Publisher: publisher };
    const fields = [told, facts]
      .flatMap((part) => Object.entries(part))
      .map(([label, text]) => [safeText(label, 30), safeText(text ?? '', 2000)] as const);
    return { json: details, text: (medium) => new Page(medium).line(reference).fields('  ', fields).toString() };
  }
}
