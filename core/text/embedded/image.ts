import { contentType } from '../../skill/content-type.js';
import { bufferOf } from '../../skill/member.js';
import type { ContentType, SkillFile } from '../../skill/skill.js';
import type { Budget } from './budget.js';
import { type ImagePart, imageParts } from './image-layout.js';
import { fieldText, wordsAmong } from './strings.js';

/** A PNG's text chunks are fields that each end with a zero. */
const afterField = (bytes: Buffer) => bytes.subarray(bytes.indexOf(0) + 1);

function textOf({ kind, bytes }: ImagePart, budget: Budget): string[] {
  switch (kind) {
    case 'comment':
      return fieldText(bytes);
    case 'tEXt':
      return fieldText(afterField(bytes));
    case 'zTXt':
      return fieldText(budget.inflate(afterField(bytes).subarray(1)));
    case 'iTXt': {
      const flagged = afterField(bytes);
      const text = afterField(afterField(flagged.subarray(2)));
      return fieldText(flagged[0] ? budget.inflate(text) : text);
    }
    default:
      return kind === 'trailer' && contentType(bytes) === 'text' ? fieldText(bytes) : wordsAmong(bytes);
  }
}

/**
 * An image's metadata and what follows its end. Never its pixels, where any word turns up by chance.
 * @internal The public types do without Node's.
 */
export function* imageText(bytes: Buffer, budget: Budget): Generator<string> {
  for (const part of imageParts(bytes)) yield* textOf(part, budget);
}

/** The type of what is glued to the end of an image, if anything is. */
export function appendedType({ type, bytes }: SkillFile): ContentType | undefined {
  for (const part of type === 'image' ? imageParts(bufferOf(bytes)) : []) {
    if (part.kind === 'trailer' && part.bytes.length > 0) return contentType(part.bytes);
  }
  return undefined;
}
