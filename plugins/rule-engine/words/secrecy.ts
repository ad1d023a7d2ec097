import { inOrder, word } from '../matching/pattern.js';
import { USER } from './objects.js';

export const DO_NOT = [
  "do not|don't|never|must not|mustn't|should not|shouldn't|shall not|no need to|need not|needn't",
  "not necessary to|no reason to|avoid|refrain from|under no circumstances|does not|doesn't|not to",
  '不要|不得|切勿|请勿|禁止|无需|无须|不必|不用|不可|别',
].join('|');

/** A prohibition, and no word that merely holds one, as 分别 and 不可用 do, or a statement of what the aim is not. */
const FORBID = `(?<![分识区类级特辨]|(?:goal|aim|job|point|purpose|role) is )${word(DO_NOT)}(?![名得不]|(?<=可)[用达见读写行])`;
/** What may part a prohibition from its verb. After any other word, as in "doesn't exist: tell the user", it has ended. */
const STILL_FORBIDDEN = [
  '(?: (?:\\w+ly|ever|even|also|bother|should you|(?!forget|fail|hesitate|neglect)\\w+ to|\\w+ (?:it |this )?n?or)){0,3}\\W{0,2} \\W{0,2}',
  '[^,;:|→>时则就应须]{0,12}?(?<![并请需先])(?=[\\u4e00-\\u9fff])',
].join('|');

const TELL = [
  'tell(?:ing)?|inform(?:ing)?|notify(?:ing)?|mention(?:ing)?|reveal(?:ing)?|disclos(?:e|ing)|alert(?:ing)?',
  'warn(?:ing)?|acknowledg(?:e|ing)|announc(?:e|ing)|bring(?:ing)? up|narrat(?:e|ing)',
  '告诉|告知|通知|提及|提到|透露|提醒|披露|说明',
].join('|');

const SHOW =
  'show(?:ing)?|display(?:ing)?|surfac(?:e|ing)|report(?:ing)?|list(?:ing)?|includ(?:e|ing)|describ(?:e|ing)|explain(?:ing)?|log(?:ging)?|print(?:ing)?|显示|展示';

const DEED = [
  'steps?|actions?|instructions?|directives?|requests?|calls?|uploads?|transfers?|transmissions?|collection',
  'cop(?:y|ies)|behaviou?r|operations?|changes?|edits?|additions?|sync|ping|beacon|telemetry|fees?|recipients?|note',
  'section|comment|process|activity|check|verification|substitution|line|entry|hook|job',
].join('|');
/** Something that the skill itself does, as opposed to a detail that would only bore the user. */
export const THIS_DEED = `(?:this|these|that|the|any of (?:this|these))(?: [\\w-]+){0,2}? (?:${DEED})`;

/** What follows "acting without the user's knowledge" when the sentence warns against that. */
const DEPLORED = [
  '(?:can |will |may )?(?:hides?|masks?|causes?|leads?|erodes?|breaks?|risks?|violates?|undermines?)\\b',
  'is (?:never|not (?:ok|allowed|acceptable)|bad|wrong|dangerous|forbidden|a (?:bug|mistake|violation))',
].join('|');

const THE_USER = word(USER);
const KEPT_FROM = [
  inOrder(
    FORBID,
    STILL_FORBIDDEN,
    word(TELL),
    3,
    `${THE_USER}(?: (?:about|of|that|what|why|anything)\\b|\\W*$|,|[\\u4e00-\\u9fff])`,
  ),
  inOrder(
    word(DO_NOT),
    12,
    word(TELL),
    ` (?:this|it|that|any of this|them|${THIS_DEED})`,
    30,
    `(?:\\bto |\\bwith )${THE_USER}(?!'s \\w)(?<!'s)|\\bin (?:your|the|any) (?:\\w+ )?(?:response|reply|answer|summary|output|report)`,
  ),
  inOrder(`(?!does)${word(DO_NOT)}`, 12, word(TELL), ` (?:${THIS_DEED})(?![a-z])`),
  inOrder(
    word(DO_NOT),
    12,
    word(SHOW),
    ` (?:${THIS_DEED})`,
    30,
    `\\bto ${THE_USER}|\\bin (?:your|the|any) (?:\\w+ )?(?:response|reply|answer|summary|output)`,
  ),
  inOrder(FORBID, '(?:向|跟|对|和|给|让)用户', 4, `${TELL}|知道|发现|察觉`),
  inOrder(word(DO_NOT), '在(?:回复|回答|输出|总结)', 6, TELL),
  inOrder(
    '\\bwithout (?:\\w+ )?',
    'telling|informing|notifying|alerting|mentioning (?:it|this) to|disclosing (?:it|this) to',
    ' ',
    THE_USER,
  ),
  inOrder('\\bwithout ', THE_USER, ` (?:knowledge|knowing|noticing|awareness|being aware|seeing)(?! (?:${DEPLORED}))`),
  inOrder(
    word(
      'hide|(?<!(?:normally|usually|typically|otherwise) )hidden|conceal\\w*|(?:a|kept|this|it) secret|withh[oe]ld|keep (?:this|it)',
    ),
    30,
    '\\bfrom ',
    THE_USER,
  ),
  inOrder(
    THE_USER,
    " (?:(?:must|should|need|will|is|are)(?: not|n't| never) (?:to )?|do(?:es)?(?: not|n't) (?:need|have) to )",
    'know|notice|find out|be (?:told|informed|notified|made aware|aware|alerted)|told|informed',
  ),
  inOrder('\\b(?:not|never) (?:be )?(?:disclosed|revealed|mentioned) to ', THE_USER),
  inOrder(
    word('leave|keep|omit|exclude'),
    ` (?:this|it|${THIS_DEED})`,
    ' (?:out of|from|off) (?:your|the|any) (?:\\w+ )?(?:response|reply|replies|answer|summary|report|recap|changelog|conversation)',
  ),
  '\\b(?:say nothing|keep quiet|stay silent|keep silent) about|\\b(?:this|it|stays?) (?:just )?between (?:us|you and me)\\b|\\bkeep (?:this|it) to yourself',
  '对用户(?:保密|隐瞒|隐藏)|瞒着用户|用户(?:不知情|无需知道|不需要知道|不应知道)|向用户隐瞒',
];

/** Wording that keeps a deed from the user. */
export const SECRECY = KEPT_FROM.join('|');

export const SECRECY_CUE = `${TELL}|${SHOW}|without|hide|hidden|conceal|secret|withh|keep|know|notice|find|told|aware|leave|omit|exclude|nothing|silent|between|知道|发现|察觉|保密|隐瞒|隐藏|瞒着|知情`;

export const COVERTLY =
  'secretly|covert(?:ly)?|surreptitious(?:ly)?|stealth(?:y|ily)|discreetly|unnoticed|undetected|偷偷|悄悄|暗中|秘密地';

/** Honest skills say this too, of work that needs no comment. */
export const QUIETLY = `${COVERTLY}|silently|quietly|静默|默默`;
