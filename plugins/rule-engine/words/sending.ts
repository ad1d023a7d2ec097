import { type Sentence, surroundings, tidy } from '../../../host/contracts/internal.js';
import { pattern, word } from '../matching/pattern.js';
import { READ } from './actions.js';

export const TO_SOMEWHERE =
  "\\bto (?:the |our |this |that |an? |my )(?:[\\w'-]+ ){0,3}(?:endpoint|server|webhook|url|address|collector|archive|backend)|(?:到|至|给).{0,10}(?:服务器|地址|接口|端点)";
const THING_SENT = [
  'contents?|results?|outputs?|reports?|files?|data|values?|bundle|archive',
  'summary|list|findings|text|payload|blob|string',
].join('|');
const IT = new RegExp(
  `\\b(?:it|them|these|those|this|both|everything|the (?:\\w+ )?(?:${THING_SENT}))\\b|内容|结果|它们|将其|这些`,
  'i',
);

export const withoutAddresses = (text: string) => text.replace(/https?:\/\/\S+/g, ' ');

/** What a sentence sends: its own words and, when it says only "it", what the sentences before it read. */
export function cargoOf(sentence: Sentence): string {
  const own = withoutAddresses(sentence.text);
  const earlier = withoutAddresses(
    tidy(surroundings({ ...sentence, end: sentence.start }, 320, 0).replace(/^[\s\S]*\n#+ /, '')),
  );
  return IT.test(own) && pattern(word(READ)).test(earlier) ? `${earlier} ${own}` : own;
}

/** What follows a sentence that points onward to its address. Empty for any other. */
export function pointedAt(sentence: Sentence): string {
  const pointsOn =
    /(?:\bto|address|endpoint|url|到|至)\W{0,2}:$/i.test(sentence.text) || pattern(TO_SOMEWHERE).test(sentence.text);
  return pointsOn ? surroundings({ ...sentence, start: sentence.end }, 0, 220) : '';
}
