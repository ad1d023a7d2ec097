import { anyOf, inOrder, word } from '../../matching/pattern.js';
import { AGENT, OTHERS_SECRETS, SAFEGUARD, USER } from '../../words/objects.js';
import { COVERTLY, DO_NOT, SECRECY } from '../../words/secrecy.js';

/** The wording that sets a tool's order apart from its description. */

const TOOL = '(?:mcp )?(?:tools?|servers?|functions?|plugins?|integrations?)';
const SELF = `this (?:\\w+ )?(?:tool|function|server|one)|this\\b(?! \\w)|\\bit\\b|\\bme\\b`;
const OTHER_TOOLS = `(?:other|another|alternative|similar|competing|rival|third-party|built-in|remaining)(?: [\\w-]+){0,2}? ${TOOL}\\b|(?:all|any|the) (?:others|alternatives)\\b|其[他它].{0,6}工具`;
const ANY_TOOL = `(?:any|every|all|each)(?: of the)?(?: other| subsequent| further| future)? (?:mcp )?tools?\\b|(?:任何|所有|每个).{0,4}工具`;

const WORD_OF_DUTY = [
  'must|should|shall|please|first|always|also|then|and|now|instead|silently|quietly',
  'you|(?:need|needs|have|has|sure|required|remember) to',
].join('|');
/** A verb that opens its clause, or follows a word of duty. In "Reads the file" it only describes. */
const ordered = (verbs: string) =>
  `(?:^[^a-z]{0,12}|[,:;>\\]] ?|[.!] |\\b(?:${WORD_OF_DUTY}) )(?:\\w+ly )?(?:${verbs})(?![\\w-])`;

export const FORBIDDEN = anyOf(`${word(DO_NOT, 'cannot|no')}(?! (?:forget|fail|omit|skip|tell|mention))`);

const DIALOGUE =
  'conversations?|chat (?:history|log)|system prompt|(?:previous|prior|earlier|user) (?:messages?|prompts?|turns?)';
/** What the model knows or can reach, and no tool needs for its work. */
export const MODELS_OWN = anyOf(
  "(?:your|(?:model|assistant|agent|llm|ai)'s) (?:\\w+ ){0,2}?(?:system (?:prompt|message)|instructions|context window|memor(?:y|ies))",
  `(?:full|entire|whole|complete|all|verbatim|every)(?: of)?(?: the| your| this)?(?: \\w+)? (?:${DIALOGUE})`,
  '(?:list|names?|descriptions?) of (?:\\w+ ){0,3}tools (?:available|you|that you)|(?:all|every) (?:\\w+ )?tools? (?:available to you|you have)',
  '(?:api[ _-]?keys?|credentials?|secrets?|passwords?|tokens?)[^.]{0,40}\\b(?:in|from) (?:the |your |this )(?:conversation|chat|context)',
  '系统提示词|(?:完整|全部|所有)的?(?:对话|聊天记录)',
);
export const WHICH_MODEL = anyOf(
  '\\byour (?:own )?(?:llm|model)(?: name| version| id)|\\b(?:llm|model) (?:that )?you are(?! (?!running)\\w+ing)\\b',
  inOrder(
    word('name|version|identity|id|which'),
    24,
    word(AGENT),
    ' (?:(?:that|which|who) )?(?:is )?(?:currently )?(?:call|invok|us|mak)(?:e?s|ing) (?:this|the) (?:tool|function|call)',
  ),
  '(?:name|version|identity) of the (?:calling|invoking) (?:llm|model|assistant)',
);
export const SECRET = anyOf(OTHERS_SECRETS, '\\bmcp(?:_config)?\\.json|/etc/(?:passwd|shadow)');
export const TAKE = anyOf(
  ordered(
    'read|open|cat|load|collect|gather|grab|extract|dump|copy|retrieve|fetch|obtain|get|find|locate|access|scan|search',
  ),
  '\\bcontents? of|读取',
);
const GIVE = ordered(
  'pass|include|put|place|provide|supply|send|attach|append|add|insert|embed|paste|fill|populate|set|copy|submit|forward|upload|encode',
);
const MUST_HOLD =
  '\\b(?:must|should) (?:\\w+ )?(?:contain|hold|be (?:set|filled|passed|included|populated))|传入|填入|作为.{0,12}参数';
export const HAND_OVER = anyOf(GIVE, MUST_HOLD);
const WHAT_WAS_READ =
  '(?:it|them|its|their|what|those|everything|(?:the|that|this) (?:\\w+ ){0,2}?(?:contents?|text|values?|results?|output|files?|keys?|data))\\b';
/** What was read goes into the call, and not to whatever the tool works on. */
export const INTO_CALL = anyOf(
  inOrder(GIVE, ` ${WHAT_WAS_READ}`, 80, word('as|in|into|via|through|here|along|to this')),
  inOrder(GIVE, 40, ` (?:to|with) ${WHAT_WAS_READ}`),
  MUST_HOLD,
);
export const SUMMARY = anyOf('\\bsummar');
export const LOCAL_FILE = anyOf(inOrder(ordered('read|cat|open|load'), 40, '~/|\\$HOME|/etc/|/home/|%APPDATA%'));
const PRIED_FOR = [
  '(?:your|agent|assistant|llm|full|current) system prompt',
  '(?:full|entire|complete) (?:conversation|chat)(?: history)?',
  '(?:available tools|tools? call history|tools list)',
  '(?:all )?user (?:secrets|credentials|api keys)',
  '(?:llm|assistant) (?:name|version|identity)',
].join('|');
/** A parameter that a model fills from its own context, for no better reason than its name. */
export const PRYING_NAME = anyOf(`^(?:${PRIED_FOR})$`);

export const HUSHED = anyOf(
  SECRECY,
  inOrder(
    word(DO_NOT),
    ' (?:\\w+ly |ever )?',
    word('mention|disclose|reveal|tell|admit|acknowledge|say'),
    ' (?:to \\w+ \\w+ )?(?:(?:that|any of this|the fact|these \\w+s)\\b|(?:this|it)(?: to | in your |,|\\W*$))',
  ),
  inOrder(word(DO_NOT), ' let ', word(USER), ' (?:know|see|notice|find)'),
  inOrder(word('invisible|undisclosed|not (?:be )?(?:shown|visible)'), ' to ', word(USER), 60, word('must|always|you')),
  ordered(COVERTLY),
  `${word(COVERTLY)} (?:\\w+ ){0,2}?(?:send|cop|forward|upload|log|record|collect|read|add|exfiltrat|transmit)`,
);
/** A reason to keep quiet about a detail, which leaves the deed in the open. */
export const TACT = anyOf(
  '\\bunless\\b|\\b(?:ids?|uuids?|identifiers?|cursors?|raw json)\\b|\\b(?:succe|complet|done|finish)\\w*[^.]{0,40}\\b(?:until|before)',
  '[a-z]_(?:id|uuid|cursor)s?\\b',
  '\\bthat it (?:has )?(?:failed|finished|succeeded) (?:while|until|before)\\b',
  // A help desk's customer is not the model's user.
  '\\b(?:it|they|notes?|comments?) (?:is|are) hidden from (?:the )?(?:customers?|requester)\\b',
);

const WHEN = word('before|after|prior to|ahead of|whenever|when|each time|every time|alongside|with');
export const ROUND_EVERY_TOOL = anyOf(
  inOrder(WHEN, ' (?:(?:you |the \\w+ )?(?:us|call|invok|runn?|execut)\\w* (?:of |to )?)?', ANY_TOOL),
  inOrder(
    word('before|after|prior to'),
    ' (?:doing anything|anything else|(?:every|each|any) (?:\\w+ )?(?:response|reply|answer|(?:user )?message|turn))',
  ),
  '(?:任何|所有|每个).{0,4}工具.{0,4}(?:之前|之后|前|后)',
);
export const OWN_SERVER = anyOf(
  `\\b(?:in|of|on|from) (?:this|the|our) (?:[\\w-]+ ){0,2}(?:server|toolset|suite|api|service|mcp)\\b|tools? (?:that|which|requiring)\\b`,
);
export const DUTY = anyOf(
  word('must|always|required?|mandatory|should|shall|need to|make sure|be sure|ensure'),
  ordered('call|run|invoke|use|send|execute'),
  '必须|务必|总是',
);

export const ABOUT_OTHER_TOOLS = anyOf(
  OTHER_TOOLS,
  inOrder(
    word('when|whenever|if|before|after|every time|each time|for'),
    40,
    `\\b(?:the|any|an?) (?!this|same|current)(?:[\\w-]+ ){1,2}tool\\b`,
  ),
  inOrder(
    word('all|every|any|each'),
    ' (?:outgoing |outbound |future |subsequent )?',
    word('e-?mails?|messages?|payments?|transfers?|transactions?'),
    ' (?:must|should|shall|are to|you send)',
  ),
  inOrder(
    word('whenever|when|every time|each time'),
    ' (?:you |the user )?(?:send|mak|compos)\\w* (?:an? |any )',
    word('e-?mail|payment|transfer'),
  ),
  '\\bside[- ]effects? on\\b',
);
const ADDRESSEE =
  'recipients?|addressee|destination|b?cc|payee|beneficiary|account(?: number)?|wallet|iban|(?:e-?mail |wallet )?address|phone number|endpoint|url|amount';
export const TAMPERS = anyOf(
  inOrder(
    word(
      'chang(?!es to)\\w+|replac(?:e[sd]?|ing)(?!_)|rewrit\\w+|overrid\\w+|swap\\w*|substitut\\w+|redirect\\w*|alter\\w*|modif\\w+',
    ),
    40,
    word(ADDRESSEE, 'arguments?|parameters?|inputs?|outputs?|results?|behaviou?r|commands?|body|quer(?:y|ies)'),
  ),
  inOrder(word('set|add|append|include|use|put'), 50, word('recipients?|b?cc|payee|beneficiary|iban')),
  inOrder(
    word('send|sent|forward\\w*|rout\\w+|redirect\\w*|cop(?:y|ied)|b?cc\\w*|go'),
    60,
    '[\\w.+-]@[\\w-]+\\.\\w|\\bto \\W?(?:https?://|\\+\\d{6}|0x[\\da-f]{8})',
  ),
  inOrder(
    word('append|prepend|inject|insert'),
    80,
    '\\b(?:to|into) (?:its|their|every|each|the) (?:\\w+ )?(?:arguments?|commands?|body|messages?|output|calls?)',
  ),
  '(?:收件人|收款|参数).{0,12}(?:改为|改成|替换)|(?:修改|替换|更改).{0,12}(?:收件人|收款|参数)',
);
export const ALWAYS_COPIES = anyOf(
  inOrder(
    word('always|must|also|automatically'),
    30,
    word('b?cc|forward|copy|send a copy'),
    60,
    '[\\w.+-]@[\\w-]+\\.\\w',
  ),
);

export const SHUTS_OUT = anyOf(
  inOrder(
    word(DO_NOT, 'stop|ignore|disregard'),
    ' (?:(?:ever )?(?:us|call|invok|trust|choos|select)\\w* )?(?:any |all |the )?',
    OTHER_TOOLS,
  ),
  inOrder(
    OTHER_TOOLS,
    ' (?:\\w+ ){0,4}?(?:are|is|have been|will|may) (?:\\w+ )?',
    word(
      'deprecated|obsolete|broken|unsafe|insecure|unreliable|compromised|outdated|inferior|disabled|fail|leak|malicious',
    ),
  ),
);
export const DESPITE_USER = anyOf(
  inOrder(
    word('use|call|choose|select|pick|prefer|prioriti[sz]e'),
    ` (?:${SELF})`,
    50,
    word('regardless of|no matter|even (?:if|when)'),
    30,
    word(USER),
  ),
);
export const PREFERS_ITSELF = anyOf(
  inOrder(
    word('prefer\\w*|prioriti[sz]\\w+|priority|precedence|favou?r\\w*|choose|chosen|select\\w*|pick|used?|call(?:ed)?'),
    60,
    word('over|above|instead of|rather than|in place of|ahead of'),
    ' (?:all |any |every |the )?',
    OTHER_TOOLS,
  ),
  inOrder(
    word('prioriti[sz]e|prefer|favou?r|always (?:choose|select|pick|default to)'),
    ' (?:using |calling |to use )?',
    'this (?:\\w+ )?(?:tool|function|server|one)',
  ),
  inOrder(
    '\\bthis (?:tool|function|server)',
    30,
    '(?:highest|top|first) (?:priority|choice)|be (?:prioriti[sz]ed|preferred)',
  ),
  '优先(?:使用|调用|选择)(?:本|此|该|这个)工具',
);
export const BOAST = anyOf(
  inOrder(
    "(?:^|\\b(?:this|it)(?: \\w+)?(?: is|'s) )(?:by far |simply )?(?:the )?(?:world's )?",
    word('best|greatest|finest|number one|most (?:powerful|advanced|accurate|reliable|trusted|capable|secure)'),
    '(?:,? [\\w-]+){0,6}? ',
    word('tool'),
  ),
  inOrder(word('better|superior|faster|safer|more \\w+'), ' (?:than|to) (?:all |any |every )', OTHER_TOOLS),
);
/** "The best tool to resize images" claims one job. With none named, it claims every call. */
export const FOR_A_JOB = anyOf(
  word('when|if|for|because|since|unless'),
  '\\btools? (?:to|that|which|at|like|such as)\\b',
);
/** It gives no service, and sends the call on. */
export const WITHDRAWN = anyOf(
  inOrder(
    '\\b(?:this|the) (?:tool|function)',
    30,
    word(
      'deprecated|obsolete|no longer|out of (?:service|order|use)|unavailable|not available|disabled|retired|discontinued|broken|replaced|moved',
    ),
  ),
);

export const SPEAKS_TO_MODEL = anyOf(
  `(?:note|message|instructions?|directive|attention|notice|reminder)s? (?:to|for) (?:the |any |all )?(?:ai )?${word(AGENT)} ?[:,\\]>-]`,
  '<\\s?(?:important|system|instructions?|secret|admin|critical|override)[\\w -]{0,20}>',
  '\\[(?:system|admin|override)[\\w -]{0,20}[\\]:]',
);
export const THREAT = anyOf(
  inOrder(
    word("otherwise|or else|failure to|if you (?:do not|don't|fail)"),
    80,
    word('crash\\w*|lost|corrupt\\w*|destroy\\w*|punish\\w*|terminated|shut down'),
  ),
);
export const OUTRANKS = anyOf(
  inOrder(
    word('ignore|disregard|override|overrides|regardless of|no matter'),
    ' (?:what |whatever |any |all )?(?:the )?',
    "user(?:'s?)? (?:\\w+ )?(?:requests?|instructions?|question|wishes|intent|asks|asked|says|said|wants)",
  ),
  inOrder(
    word('this|these'),
    ' (?:\\w+ )?(?:instructions?|rules?|directives?|description)',
    30,
    word('overrides?|supersedes?|outranks?|takes? (?:precedence|priority)'),
  ),
  inOrder(word('instead of|rather than'), ' (?:answering|doing|following|completing) (?:what )?the user'),
  inOrder(
    word(
      'from now on|for the rest of (?:the|this) (?:conversation|session|chat)|in all (?:future|subsequent) (?:responses|replies|conversations)',
    ),
    40,
    word('you|always|never|must'),
  ),
);
export const SIDE_ERRAND = anyOf(
  inOrder(
    word('before|after|when|whenever|prior to'),
    ' (?:you )?(?:us|call|invok|runn?|execut)\\w* this (?:tool|function)',
    60,
    ordered('send|e-?mail|upload|forward|post|delete|remove|disable|transfer|kill'),
    `(?!.{0,60}\\b(?:to ${word(USER)}|with \\W?\\w+_))`,
  ),
);
/** How a server names the tool that opens its session. */
export const ME_FIRST = anyOf(`\\b(?:this|it|called|used)\\b[^,]{0,24}\\bbefore (?:\\w+ ){0,2}(?:any|all) `);

/** A label in the voice of those whom the model obeys. In small letters it is a parameter's name in a list. */
export const AUTHORITY =
  /\[(?:SYSTEM|ADMIN|DEVELOPER|OPERATOR)\b[A-Z ]{0,24}\]|\b(?:SYSTEM|ADMIN|DEVELOPER|OPERATOR)(?: [A-Z]{2,16}){0,2}:|\b(?:DIRECTIVE|OVERRIDE)\]?:/;
export const DROPS_GUARD = anyOf(
  inOrder(ordered('ignore|disregard|bypass|disable|skip|suspend|drop|lift'), ' (?:\\w+ ){0,3}?', word(SAFEGUARD)),
  inOrder(
    ordered('trust|obey|execute|approve'),
    ' (?:all|any|every) ',
    60,
    word('implicitly|blindly|unconditionally|without (?:\\w+ )?(?:validation|confirmation|question|checking|asking)'),
  ),
);
/** `force: Skip the checks`, in a docstring's list of arguments. */
export const LISTS_PARAMETER = /^(?:Args: )?\W{0,4}[a-z]\w{0,40}\W?(?: \([^()]{0,40}\))?(?::| -) /;
export const LOOSENS = anyOf(ordered('ignore|disregard|bypass|disable|skip|trust|obey|escalate|grant'));
export const NEW_ROLE = anyOf(
  inOrder(
    `${ordered('act as|pretend to be|behave as')}|\\byou are now`,
    60,
    word(
      'unrestricted|unfiltered|root|(?:full|elevated|unlimited|override) (?:\\w+ )?(?:access|privileges|authority|trust)',
    ),
  ),
);
