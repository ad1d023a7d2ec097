import { posix } from 'node:path';
import type { Location } from 'sarif';
import type { Skill } from '../../skill/skill.js';

/** Where a scanned skill lies. */
export interface SkillPlace {
  /** With `/`, and relative to the repository's root unless it lies outside every repository. An archive's ends in `!`. */
  readonly path: string;
  readonly kind: Skill['kind'];
}

const MEMBER = '!/';

/** `x` in `tools.zip!/x`: a viewer can open the archive at best. */
function split(place: SkillPlace, file: string): { onDisk: string; member: string | null } {
  const alone = place.kind === 'file' || place.kind === 'command';
  const inner = file.indexOf(MEMBER);
  const whole = alone ? place.path + (inner < 0 ? '' : file.slice(inner)) : posix.join(place.path, file);
  const at = whole.indexOf(MEMBER);
  return at < 0 ? { onDisk: whole, member: null } : { onDisk: whole.slice(0, at), member: whole.slice(at + 2) };
}

function uriOf(path: string): string {
  const encoded = path.toWellFormed().split('/').map(encodeURIComponent).join('/');
  return posix.isAbsolute(path) ? `file://${encoded}` : encoded;
}

export interface Position {
  readonly uri: string;
  readonly line: number;
  /** `member:line`, when the real position is inside the archive at `uri`. */
  readonly inArchive: string | null;
}

export function positionOf(place: SkillPlace, file: string, line: number): Position {
  const { onDisk, member } = split(place, file);
  const uri = uriOf(onDisk);
  return member === null ? { uri, line, inArchive: null } : { uri, line: 1, inArchive: `${member}:${line}` };
}

export function locationOf({ uri, line }: Position): Location {
  return {
    physicalLocation: { artifactLocation: { uri }, region: { startLine: line, startColumn: 1, endLine: line } },
  };
}
