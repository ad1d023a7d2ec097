import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type Settings, skillLimits } from '../../config/schema.js';
import { InputError } from '../../core/input-error.js';
import type { Candidate } from '../../core/reports/install-result.js';
import { listed } from '../../core/reports/text/wording.js';
import { discover, type SkillSource } from '../../core/skill/discover.js';
import { asInstalled, folderNameOf, packageOf } from '../../core/skill/install/package.js';
import { holdsOldVersion } from '../../core/skill/install/skills-folder.js';
import { targetError } from '../../core/skill/member.js';
import type { Skill } from '../../core/skill/skill.js';
import { inject, injectable } from '../runtime/injection.js';
import { SETTINGS } from '../runtime/tokens.js';
import { type ScanOptions, ScanSkill } from './scan-skill.js';

export interface InstallRequest {
  readonly sources: readonly SkillSource[];
  /** Where the skills' folders go. */
  readonly folder: string;
  /** Names of the skills to take. None means all. */
  readonly only: readonly string[];
  readonly name?: string;
  readonly options: ScanOptions;
}

interface Chosen {
  readonly skill: Skill;
  readonly name: string | undefined;
}

const MOST_LISTED = 20;

function holds(outer: Skill, inner: Skill): boolean {
  const top = outer.target.replace(/\/$/, '');
  return outer !== inner && [`${top}/`, `${top}!/`].some((prefix) => inner.target.startsWith(prefix));
}

function choose(skills: readonly Skill[], { only, name }: InstallRequest): Chosen[] {
  const offered = skills.map((skill) => ({ skill, name: folderNameOf(skill) }));
  const names = offered.flatMap((choice) => choice.name ?? []);
  const absent = only.find((wanted) => !names.includes(wanted));
  if (absent !== undefined) {
    throw new InputError('missing', `the source has no skill named ${absent}; it has ${listed(names, MOST_LISTED)}`);
  }
  const wanted = offered.filter((choice) => only.length === 0 || only.includes(choice.name ?? ''));
  const chosen = wanted.filter(({ skill }) => !wanted.some((outer) => holds(outer.skill, skill)));
  if (name === undefined) return chosen;
  if (chosen.length > 1) throw new InputError('invalid', '--name is for one skill; choose it with --skill');
  return chosen.map(({ skill }) => ({ skill, name }));
}

/** Reads a source once, and scans what an install would write and what it would replace. It writes nothing. */
@injectable()
export class PrepareInstall {
  constructor(
    @inject(ScanSkill) private readonly scanSkill: ScanSkill,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** `passedOver` has the source's plugins and commands, which are not installed. */
  async run(request: InstallRequest): Promise<{ candidates: Candidate[]; passedOver: string[] }> {
    const skills: Skill[] = [];
    const passedOver: string[] = [];
    for (const source of request.sources) {
      const skill = await source.load();
      if (skill.kind === 'plugin' || skill.kind === 'command') passedOver.push(skill.target);
      else skills.push(await asInstalled(skill, skillLimits(this.settings)));
    }
    if (skills.length === 0) throw new InputError('missing', 'the source holds plugins or commands, but no skill');

    const candidates: Candidate[] = [];
    for (const { skill, name } of choose(skills, request)) {
      if (name === undefined) throw targetError('invalid', skill.target, 'its name is unfit for a folder; use --name');
      // Some file systems ignore letter case.
      const namesake = candidates.find((other) => other.name.toLowerCase() === name.toLowerCase());
      if (namesake) {
        throw targetError('invalid', skill.target, `${namesake.scan.target} is named ${name} too; install one of them`);
      }
      const path = join(request.folder, name);
      const previous = await this.scanOld(path, skill, request.options);
      const scan = await this.scanSkill.run(skill, request.options);
      const nested = [];
      for (const inner of skills.filter((other) => holds(skill, other))) {
        nested.push(await this.scanSkill.run(inner, request.options));
      }
      candidates.push({ name, path, scan, nested, previous, pack: () => packageOf(skill, name) });
    }
    return { candidates, passedOver };
  }

  /** Null when nothing lies there. An old version that cannot be read may still be replaced. */
  private async scanOld(path: string, { target }: Skill, options: ScanOptions): Promise<Candidate['previous']> {
    if (!holdsOldVersion(path)) return null;
    const [source = target] = target.split('!/');
    if (existsSync(source) && join(realpathSync(source), sep).startsWith(join(realpathSync(path), sep))) {
      throw targetError('invalid', target, `it lies in ${path}, which the install would replace`);
    }
    const { sources } = await discover([path], { limits: skillLimits(this.settings), exclude: [] });
    const old = await sources[0]?.load().catch(() => undefined);
    return { scan: old && (await this.scanSkill.run(old, options)) };
  }
}
