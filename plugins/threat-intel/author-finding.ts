import type { FindingDraft, Intelligence, LayerInput } from '../../host/contracts/index.js';
import { RULES } from './rules.js';

/** Names are written as `name`, `@name`, `Name (@name)`, `name <mail>` or a profile's URL. */
function handlesIn(author: string): string[] {
  const name = author.trim().toLowerCase();
  const marked = [...name.matchAll(/(?:(?<![\w.+-])@|(?:github\.com|clawhub\.ai)\/)([\w-]+)/g)].map(
    (match) => match[1] ?? '',
  );
  const listed = name.split(/[,;<(]/).map((part) => part.trim());
  return [...new Set([name, ...listed, ...marked])].filter(Boolean);
}

export async function authorFinding(
  { skill, documents }: LayerInput,
  intelligence: Intelligence,
): Promise<FindingDraft | undefined> {
  const { author, entry } = skill;
  const document = documents.find(({ path }) => path === entry) ?? documents[0];
  if (!author || !document) return undefined;
  const actor = (await intelligence.publishers(handlesIn(author))).find((publisher) => publisher.is_known_threat_actor);
  if (!actor) return undefined;

  const [view] = document.views;
  const offset = view?.text.search(/\bauthor["']?[ \t]*:/) ?? -1;
  const during = actor.campaign === null ? '' : ` in the campaign "${actor.campaign}"`;
  return {
    rule_id: RULES.author.id,
    file: document.path,
    line: view && offset !== -1 ? view.lineAt(offset) : 1,
    matched: `author: ${author}`,
    description: `The skill gives its author as "${actor.handle}", an account that published malicious skills${during}.`,
    metadata: { campaign: actor.campaign, publisher: actor.handle },
  };
}
