export interface SkillLimits {
  /** Bytes of the entry file. */
  readonly maxSkillFileSize: number;
  /** Bytes of any other file. */
  readonly maxFileSize: number;
  /** Bytes of all of a skill's files, with the members of its archives. */
  readonly maxSkillSize: number;
  readonly maxFiles: number;
  /** How many archives deep a skill's files are opened. */
  readonly maxArchiveDepth: number;
  readonly maxFrontmatterSize: number;
}

const KIB = 1024;
const MIB = 1024 * KIB;

export const DEFAULT_LIMITS: SkillLimits = {
  maxSkillFileSize: 512 * KIB,
  maxFileSize: 32 * MIB,
  maxSkillSize: 128 * MIB,
  maxFiles: 10_000,
  maxArchiveDepth: 3,
  maxFrontmatterSize: 64 * KIB,
};

const WORDING: Record<keyof SkillLimits, readonly [measure: string, setting: string]> = {
  maxSkillFileSize: ['bytes for a skill file', 'SVC_SCAN_MAX_FILE_SIZE'],
  maxFileSize: ['bytes for a bundled file', 'SVC_SCAN_MAX_BUNDLED_FILE_SIZE'],
  maxSkillSize: ['bytes for a bundle', 'SVC_SCAN_MAX_BUNDLE_SIZE'],
  maxFiles: ['files for a skill', 'SVC_SCAN_MAX_FILES'],
  maxArchiveDepth: ['nested archives', 'SVC_SCAN_MAX_ARCHIVE_DEPTH'],
  maxFrontmatterSize: ['bytes of frontmatter', 'SVC_SCAN_MAX_FRONTMATTER_SIZE'],
};

/** Why something was left unread, with the setting that would change it. */
export function pastLimit(limits: SkillLimits, limit: keyof SkillLimits): string {
  const [measure, setting] = WORDING[limit];
  return `past the limit of ${limits[limit]} ${measure} (${setting})`;
}
