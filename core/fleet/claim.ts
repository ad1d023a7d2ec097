import { sha256Of } from '../digest.js';
import { inventoryName } from '../inventory/item.js';
import { LONGEST_LABEL, type SentSkill } from '../skill/sent-skill.js';
import { safeText } from '../text/evidence.js';
import type { Claim } from './records.js';

const sha256 = (value: unknown) => sha256Of(JSON.stringify(value));

/**
 * The same for the sender and for the server. It covers all that a layer judges by, so nobody can have a harmless
 * reading of some content stand for other machines'. `ownName` is the one in the component's files.
 */
export function claimOf(sent: SentSkill, ownName: string | null): Claim {
  const { kind, target, placement, entry, unread, escapes, links, archives, content_hash } = sent;
  // An entry's line moves with every other edit to its file.
  const files = sent.files.map(({ declarations, ...file }) => [file, declarations?.map(({ line, ...rest }) => rest)]);
  return {
    kind,
    name: safeText(inventoryName(ownName, target), LONGEST_LABEL),
    version: placement?.version ?? null,
    purl: placement?.purl ?? null,
    content_hash,
    digest: sha256([placement?.scope, sent.name, entry, files, unread, escapes, links, archives]),
  };
}

/** A false claim thus names a record of its own, which no content will ever match. */
export const identityOf = ({ kind, name, version, purl, content_hash, digest }: Claim): string =>
  sha256([kind, name, version, purl, content_hash, digest]).slice(0, 40);
