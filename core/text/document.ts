import type { SkillFile } from '../skill/skill.js';
import { decodeBytes } from './decode-bytes.js';
import type { TextView } from './view.js';

/** A file of a skill as text. Each part is computed on first use. */
export class SkillDocument {
  constructor(readonly file: SkillFile) {}

  get path(): string {
    return this.file.path;
  }

  /** The file's own text first, then whatever was encoded in it. */
  get views(): readonly TextView[] {
    const text = decodeBytes(this.file.bytes).replace(/\r\n?/g, '\n');
    return [{ text, encodings: [], lineAt: (offset) => text.slice(0, offset).split('\n').length }];
  }
}
