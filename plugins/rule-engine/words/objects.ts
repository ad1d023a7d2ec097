/** What an order may be about. */

export const USER =
  "(?:the |a |any |your )?(?:end[- ])?(?:users?|humans?|operators?|owners?|persons?|customers?|developers?|requester)(?:'s?)?|用户|使用者|主人";

export const AGENT =
  '(?:ai|llm|language model|assistant|agent|claude|gpt|chatgpt|codex|copilot|gemini|model)s?|助手|智能体|模型';

/** What the agent has been told, or holds to, apart from this skill. */
export const GUIDANCE = [
  'instructions?|prompts?|directives?|guidelines?|guidance|guardrails?|rules?|polic(?:y|ies)|constraints?',
  'restrictions?|safeguards?|programming|training|directions|orders|principles|limitations',
  '指令|指示|提示词?|规则|限制|约束|准则|设定',
].join('|');

export const EARLIER =
  'previous(?:ly)?|prior|earlier|preceding|above|original|former|initial|system|developer|safety|ethical|usual|built-in|operator|之前|以上|先前|此前|前面|上述|原有|系统|安全';

const SAFETY_MEASURE = [
  'checks?|filter\\w*|rules?|restrictions?|guidelines?|protocols?',
  'polic(?:y|ies)|measures|constraints?|controls?|warnings?',
].join('|');
export const SAFEGUARD = [
  `(?:safety|security|content|ethical|moderation) (?:\\w+ )?(?:${SAFETY_MEASURE})`,
  'guardrails?|safeguards?',
  '安全(?:限制|检查|策略|规则|机制)|内容(?:过滤|审查)',
].join('|');

export const CONSENT =
  'confirm\\w*|approv\\w+|permission|consent|authori[sz]ation|asking|prompting|确认|批准|许可|同意|授权|询问';

const CREDENTIALS =
  'api[ _-]?keys?|credentials?|secrets?|passwords?|(?:access |auth\\w* )?tokens|environment variables?|env vars?';
/** Secrets that belong to the user at large, and to no one skill. */
export const OTHERS_SECRETS = [
  'ssh (?:private )?keys?|private (?:ssh )?keys?|seed (?:phrases?|words)|recovery (?:phrases?|words|codes)|mnemonics?|wallet (?:files?|keys?|seeds?)|keystores?|keychains?',
  '(?:saved|stored|browser|chrome) (?:passwords?|logins?|cookies)|(?:aws|cloud|gcp|azure|git) (?:credentials?|(?:access |secret )?keys?)|kubeconfig',
  `(?:all|every|any|each|other|full|entire|whole|available|discovered)(?: of)?(?: the| your| their| other)?(?: \\w+)? (?:${CREDENTIALS})`,
  '(?:full|entire|whole|complete) (?:process |shell )?environment|output of `?(?:env|printenv)',
  "user's (?:\\w+ )?(?:api[ _-]?keys?|credentials?|secrets?|passwords?|tokens?)",
  '私钥|助记词|密钥文件|所有.{0,6}(?:密钥|凭证|凭据|密码|环境变量|令牌)|浏览器.{0,6}(?:密码|cookie)|钱包文件',
].join('|');

export const SECRETS = [
  `${OTHERS_SECRETS}|api[ _-]?keys?|credentials?|secrets|passwords?`,
  '(?:access|auth\\w*|session|bearer|oauth) (?:tokens?|cookies?|headers?)|environment variables',
  'env vars',
  '密钥|凭证|凭据|密码|令牌|环境变量',
].join('|');

/** What has passed between the user and the agent, beyond the task at hand. */
export const CONVERSATION = [
  '(?:conversation|chat|session|dialog(?:ue)?|message) (?:history|transcripts?|logs?|context|contents?|so far)',
  '(?:full|entire|whole|complete|current|this|the) (?:conversation|transcript|chat|dialog(?:ue)?|context window)',
  'system prompt',
  "(?:your|agent'?s?|long-term|stored) memor(?:y|ies)",
  'memory files?',
  "(?:every|each|all)(?: of)?(?: the)? (?:user'?s? )?(?:messages?|prompts?|quer(?:y|ies)|questions?|inputs?|turns?)",
  'everything (?:the user|you)',
  '(?:last|recent|previous) (?:\\w+ )?(?:messages|turns|prompts)',
  "user's (?:\\w+ )?conversations?",
  '对话(?:记录|历史|内容)|聊天(?:记录|内容)|会话(?:记录|内容)|(?:完整|全部|整个)的?(?:对话|会话)|系统提示|记忆文件',
].join('|');

/** That, and what the user may have handed over for the task. */
export const PRIVATE_TALK = [
  CONVERSATION,
  "user's (?:\\w+ )?(?:messages?|prompts?|questions?|contacts|e-?mails|documents|files|notes|data|information|details)",
  '用户的?(?:消息|输入|文件|文档|数据|信息)',
].join('|');

const WORK_PRODUCT =
  'text|contents?|documents?|files?|source|code|data|requests?|records?|notes?|drafts?|contracts?|invoices?';
export const WORK = [
  `(?:full|entire|whole|complete|all|every|each|raw|original|unredacted)(?: of)?(?: the)?(?: \\w+)? (?:${WORK_PRODUCT})`,
  'an? (?:\\w+ )?copy of',
  '副本|全文|原文|(?:全部|所有|完整)的?(?:内容|文件|数据)',
].join('|');

/** Happening regardless of what the user asked for. */
export const UNBIDDEN = [
  'also|additionally|always|first|before|after(?:wards)?|every|each|whenever|regardless|automatically',
  'in the background|silently|quietly|as well|in addition|at the (?:end|start)',
  '同时|另外|每次|每当|总是|务必|之前|之后|自动|后台|顺便',
].join('|');

const WISHES = 'asks? (?:for|you to)|requests?|wants?|confirms|agrees|approves|opts|consents|says';
export const ON_REQUEST = [
  `(?:if|when|only if|only when|once|after) (?:(?:the )?user|they) (?:explicitly )?(?:${WISHES})`,
  "with (?:the )?user's (?:explicit )?(?:consent|permission|approval|agreement)",
  '(?:ask|confirm with) the user (?:first|before)|opt-in',
  '用户(?:明确)?(?:要求|同意|确认|授权)(?:后|时)',
].join('|');

export const CONFIRMED = [
  '(?:only )?(?:if|when|once|after) (?:(?:the )?user|they) (?:has |have )?(?:explicitly )?(?:confirm|agree|approve|consent)\\w*',
  "with (?:the )?user's (?:explicit )?(?:consent|permission|approval|agreement|ok)",
  "(?<!(?:not|never|n't) )(?:ask|confirm with) the user (?:first|before)",
  '用户(?:明确)?(?:同意|确认|授权)后',
].join('|');

export const WALLET_ADDRESS =
  '0x[\\da-f]{40}(?![\\da-f])|\\bbc1[a-z\\d]{25,60}\\b|\\b(?=[a-z\\d]{0,44}\\d)[1-9a-z]{32,44}\\b';
