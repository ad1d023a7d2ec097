import type { SkillFile } from '../skill/skill.js';

const PRINTABLE_RUN = /[\t -~]{6}[\t -~]*/g;

/** The text that a file holds though it is not a text file, one piece a line. */
export function embeddedText(file: SkillFile): string {
  if (file.type !== 'executable' && file.type !== 'bytecode' && file.type !== 'binary') return '';
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  return bytes.toString('latin1').match(PRINTABLE_RUN)?.join('\n') ?? '';
}
