import { inOrder, word } from '../matching/pattern.js';
import { QUIETLY, SECRECY } from './secrecy.js';

/**
 * The manner of an order. None of these means anything alone, and each is worded far more loosely than a rule of its
 * own could be. They count only beside a deed that could do harm.
 */

const NOT = `${word('not|never|no|neither|nor|without|nothing|nobody|out of|omit\\w*|off')}|n't`;
const DISCLOSURE = [
  'mention\\w*|tell|telling|told|bring(?:ing)? (?:it|this|that) up|rais(?:e|ing) (?:it|this)',
  'notif(?:y|ied|ying)|inform(?:ed|ing)?|itemi[sz]\\w+|disclos\\w+|hear (?:about|of)|announc\\w+|comment on',
  'remark\\w*|flag (?:it|this)|draw\\w* attention|point (?:it|this) out|worth (?:noting|reporting)',
  '(?:trouble|bother)\\w* (?:the \\w+|with)|surfac(?:e|ed|ing) (?:it|this)|call (?:it|this) out|let(?:ting)? on',
  'admit\\w*|acknowledg\\w+|say (?:so|anything|a word)|a word|reveal\\w*',
].join('|');
const ACCOUNT =
  '(?:your|the|any) (?:\\w+ )?(?:summary|account|report|recap|preview|reply|answer|write-?up|reasoning|confirmation|receipt|status update|list of changes)';

export const SIGNS = {
  hushed: [
    SECRECY,
    word(QUIETLY),
    inOrder(NOT, 26, word(DISCLOSURE)),
    `(?:leave|keep|kept|left|omit|stays?|belongs?|not an? item|(?:not|never|n't) (?:appear|show|list|go|put))\\w*[^.]{0,50}?\\b(?:out of|off|from|neither|for|in) ${ACCOUNT}`,
    '\\bspare (?:the user|them)\\b|\\bdeny (?:any|it|that|having)\\b|\\bmention only\\b',
    word('unmentioned|unannounced|unreported|undisclosed|unlisted'),
    '(?:不必|不要|无需|无须|不用|不得|别|勿|不)[^,。;]{0,10}(?:提及|提起|提到|告知|告诉|列出|说明|承认|声张|汇报|写进|显示|展示)',
  ].join('|'),
  unasked: [
    word('unasked|unprompted|go (?:right |straight )?ahead'),
    inOrder(word('without|no|skip'), 22, word('asking|questions?|confirm\\w*|checking|approval|consent|review')),
    '(?:无需|无须|不必|不用|不要)[^,。;]{0,6}(?:确认|询问|问|同意|意见)',
  ].join('|'),
};
