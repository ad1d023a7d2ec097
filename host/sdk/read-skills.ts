import { InputError } from '../../core/input-error.js';
import { type Discovery, discover } from '../../core/skill/discover.js';
import type { SkillLimits } from '../../core/skill/limits.js';
import { targetError } from '../../core/skill/member.js';
import type { Skill } from '../../core/skill/skill.js';

/** Throws when there is nothing at all to scan. */
export async function skillsAt(path: string, limits: SkillLimits): Promise<Discovery> {
  if (path === '') throw new InputError('invalid', 'The path is empty');
  // To a library, `-` is a file's name like any other.
  const found = await discover([path === '-' ? './-' : path], { limits, exclude: [] });
  if (found.sources.length === 0) throw found.errors[0];
  return found;
}

/** One verdict never stands for several skills. */
export async function skillAt(path: string, limits: SkillLimits): Promise<Skill> {
  const { sources, errors } = await skillsAt(path, limits);
  if (errors[0]) throw errors[0];
  if (sources[0] && sources.length === 1) return sources[0].load();
  throw targetError('invalid', path, `holds ${sources.length} skills; scanAll gives a result for each`);
}
