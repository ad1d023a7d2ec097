import {
  InputError,
  type JsonFields,
  jsonFields,
  jsonString,
  type SkillDetails,
  type SkillListing,
} from '../../host/contracts/index.js';

export interface Reference {
  readonly owner?: string;
  readonly slug: string;
  readonly version?: string;
}

const NAME = String.raw`[^\s/@]+`;
const REFERENCE = new RegExp(`^(?:@?(${NAME})/)?(${NAME})(?:@(${NAME}))?$`);

export function parseReference(written: string): Reference {
  const [, owner, slug, version] = REFERENCE.exec(written) ?? [];
  if (!slug) throw new InputError('invalid', 'name a skill as SLUG or OWNER/SLUG, with @VERSION if you wish');
  return { owner, slug, version };
}

const timeOf = (value: unknown): string | null => (typeof value === 'number' ? new Date(value).toJSON() : null);

/** A row of a list, of a search or of the choices for an ambiguous slug. */
export function listingOf(row: JsonFields): SkillListing {
  const slug = jsonString(row.slug);
  if (slug === null) throw new InputError('unparsable', "the registry's answer has a skill without a slug");
  const publisher = jsonString(row.ownerHandle);
  const latest = jsonFields(row.latestVersion);
  return {
    reference: publisher === null ? slug : `${publisher}/${slug}`,
    name: jsonString(row.displayName) ?? slug,
    summary: jsonString(row.summary),
    version: jsonString(latest.version) ?? jsonString(row.version),
    published: timeOf(latest.createdAt),
    publisher,
  };
}

function moderationOf({ isMalwareBlocked, isSuspicious, verdict, summary, reasonCodes }: JsonFields): string {
  const state = isMalwareBlocked ? 'blocked as malware' : isSuspicious ? 'flagged as suspicious' : verdict;
  return [state, summary, reasonCodes].flat().filter(jsonString).join('; ');
}

export function detailsOf(answer: JsonFields, asked: Reference): SkillDetails {
  const skill = jsonFields(answer.skill);
  const latestVersion = asked.version ? { version: asked.version } : jsonFields(answer.latestVersion);
  const { downloads, stars } = jsonFields(skill.stats);
  const facts = {
    Moderation: moderationOf(jsonFields(answer.moderation)),
    Downloads: typeof downloads === 'number' && String(downloads),
    Stars: typeof stars === 'number' && String(stars),
    Created: timeOf(skill.createdAt),
    Changelog: jsonString(latestVersion.changelog),
  };
  return {
    ...listingOf({ ...skill, latestVersion, ownerHandle: jsonFields(answer.owner).handle ?? asked.owner }),
    facts: Object.fromEntries(Object.entries(facts).flatMap(([label, fact]) => (fact ? [[label, fact]] : []))),
  };
}
