import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { shortDigest } from '../../core/digest.js';
import { lockedFilesOf } from '../../core/lock/entry.js';
import { asRecorded } from '../../core/lock/identity.js';
import type { LockedFiles } from '../../core/lock/lock.js';
import type { SkillLimits } from '../../core/skill/limits.js';
import { receivedSkill, sentSkill } from '../../core/skill/sent-skill.js';
import type { Skill } from '../../core/skill/skill.js';
import { dataFolder } from '../environment.js';

const LARGEST = 16 * 2 ** 20;
const MOST_IN_ALL = 256 * 2 ** 20;

const nameOf = (files: LockedFiles) => `${shortDigest(Object.entries(files).map(String).sort())}.json`;

/** The content that is on record, so that a later engine can read it again. Without a copy, its recorded acts serve. */
export class RecordedCopies {
  /** Of the folder, once it has been measured. */
  #size: number | undefined;

  constructor(
    private readonly folder = join(dataFolder(), 'recorded'),
    private readonly room = MOST_IN_ALL,
  ) {}

  /** A copy that is lost costs only precision, so a full or read-only disk stops no scan. */
  keep(skill: Skill): void {
    const file = join(this.folder, nameOf(lockedFilesOf(skill)));
    if (fs.existsSync(file) || skill.files.reduce((sum, { bytes }) => sum + bytes.length, 0) > LARGEST) return;
    const draft = `${file}.${randomUUID()}`;
    try {
      const text = JSON.stringify(sentSkill(asRecorded(skill)));
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.#makeRoom(text.length);
      fs.writeFileSync(draft, text, { flag: 'wx', mode: 0o600 });
      fs.renameSync(draft, file);
    } catch {
      if (fs.existsSync(draft)) fs.rmSync(draft, { force: true });
    }
  }

  /** Undefined unless there is a copy with exactly these files. */
  async find(files: LockedFiles, limits: SkillLimits): Promise<Skill | undefined> {
    const name = nameOf(files);
    try {
      const skill = await receivedSkill(JSON.parse(fs.readFileSync(join(this.folder, name), 'utf8')), limits);
      return nameOf(lockedFilesOf(skill)) === name ? skill : undefined;
    } catch {
      return undefined;
    }
  }

  /** The oldest go first. One that is still in use is kept again by the next scan. */
  #makeRoom(needed: number): void {
    if (this.#size === undefined || this.#size + needed > this.room) {
      const copies = fs.readdirSync(this.folder).flatMap((name) => {
        const status = fs.statSync(join(this.folder, name), { throwIfNoEntry: false });
        return status ? { name, size: status.size, time: status.mtimeMs } : [];
      });
      this.#size = copies.reduce((sum, { size }) => sum + size, 0);
      for (const { name, size } of copies.sort((a, b) => a.time - b.time)) {
        if (this.#size + needed <= this.room) break;
        fs.rmSync(join(this.folder, name), { force: true });
        this.#size -= size;
      }
    }
    this.#size += needed;
  }
}
