import type { Skill } from '../../core/skill/skill.js';

export interface SkillListing {
  /** What `details` and `download` take to mean this skill and no other. */
  readonly reference: string;
  readonly name: string;
  readonly summary: string | null;
  /** Changes whenever the content does. */
  readonly version: string | null;
  readonly publisher: string | null;
}

export interface SkillDetails extends SkillListing {
  /** Whatever else the registry tells, by label. */
  readonly facts: Readonly<Record<string, string>>;
}

export interface ListingPage {
  readonly listings: readonly SkillListing[];
  /** Null on the last page only: a short page is not the end. */
  readonly cursor: string | null;
}

export interface SkillRegistry {
  search(query: string, limit: number): Promise<readonly SkillListing[]>;
  list(cursor: string | null, limit: number): Promise<ListingPage>;
  details(reference: string): Promise<SkillDetails>;
  download(reference: string): Promise<Skill>;
}
