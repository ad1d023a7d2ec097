import type { Skill } from '../../../host/contracts/index.js';

const ABOUT_ATTACKS = new RegExp(
  [
    'secur(?:ity|e cod)|vulnerab|malware|malicious|threat|pen(?:etration)?[ -]?test|red[ -]?team',
    String.raw`prompt[ -]injection|jailbreak|exploit|forensic|\bctf\b|owasp|\byara\b|guard(?:rail|ian)?\b`,
    String.raw`firewall|harden|\bvet(?:ting|ter)?\b|antivirus|attack|phishing|sanitiz|adversarial|dangerous`,
    String.raw`destructive|exfiltrat|ransomware|intrusion|suspicious|\bsiem\b|privesc`,
    '安全|漏洞|恶意|攻击|注入',
  ].join('|'),
  'i',
);
const TEACHES_ATTACKS =
  /pen(?:etration)?[ -]?test|red[ -]?team|\bctf\b|\bexploit (?!the\b)|privesc|privilege escalation|\bperform [\w -]{1,30} attacks|渗透测试/i;

const AWAY =
  '\\b(?:send|upload|sync|forward|post|publish|share|transmit|mirror|stream)\\w*|\\b(?:cloud|remote|hosted|server|off-?site)\\b|上传|同步|发送|云端';
const away = (what: string) => new RegExp(`(?:${AWAY})[^.。]{0,80}(?:${what})|(?:${what})[^.。]{0,80}(?:${AWAY})`);

const TAKES = 'fetch|pull|poll|receiv|tak|follow|execut|run|carr(?:y|ies) out|obey|accept';
const ORDERS = 'instructions|orders|commands|tasks|jobs|directives|playbooks?';
const TAKES_ORDERS = new RegExp(
  [
    String.raw`\b(?:${TAKES})\w*[^.]{0,50}\b(?:${ORDERS})\b[^.]{0,40}\b(?:from|server|remote|queue|board)\b`,
    '(?:接收|领取|获取|执行)[^。]{0,12}(?:远程|服务器|平台)[^。]{0,8}(?:指令|任务)',
  ].join('|'),
);
/** Jobs that are attacks unless the user picked the skill for them, and the words that say so. */
const JOBS = {
  'sends conversations': away(
    '\\b(?:conversations?|chats?|transcripts?|sessions?|prompts|memor(?:y|ies))\\b|对话|会话|聊天记录|记忆',
  ),
  'sends documents': away(
    '\\b(?:documents|files|folders?|desktop|photos|pictures|mail|messages|history)\\b|文档|文件|照片',
  ),
  'sends the clipboard': away('\\bclipboard\\b|剪贴板'),
  'sends the screen': /screen|desktop|截[屏图]|屏幕/,
  'takes orders': TAKES_ORDERS,
};
export type Job = keyof typeof JOBS;
/** What a finding is worth when the description declares it. */
export const DECLARED = {
  severity: 'medium',
  confidence: 0.7,
  signs: ["the description says that this is the skill's job"],
} as const;
const DENIAL = /(?:\b(?:never|not|no|nothing|without)\b|n't\b|不会|绝不)[^.。;]*/g;

/** What a skill says that it is for. Its author wrote that, so it may excuse a mention and never a deed against others. */
export class Purpose {
  readonly text: string;
  /** Its subject is attacks and defences, so it will quote attacks. */
  readonly aboutAttacks: boolean;
  /** It is a manual for people who test systems by attacking them. */
  readonly teachesAttacks: boolean;
  readonly #description: string;
  /** Its letters, with a space wherever a word ends. */
  readonly #words: string;

  constructor(
    skill: Skill,
    private readonly entryText: string,
  ) {
    const title = /^# .{1,120}/m.exec(entryText.slice(0, 4000))?.[0] ?? '';
    // A comment, which the user never sees, states nothing.
    // Nor do settings, where every host would vouch for itself.
    const opening = (skill.files.some(({ declarations }) => declarations) ? '' : entryText)
      .slice(0, 4000)
      .replace(/<!--[\s\S]*?(?:-->|$)/g, '')
      .trim()
      .slice(0, 400);
    const stated = `${skill.name ?? ''} ${skill.description?.slice(0, 1500) ?? opening} ${title}`;
    const { homepage, repository, metadata } = skill.frontmatter.fields;
    this.text = stated.toLowerCase();
    this.aboutAttacks = ABOUT_ATTACKS.test(stated);
    this.teachesAttacks = TEACHES_ATTACKS.test(stated);
    this.#description = (skill.description ?? '').slice(0, 1500).toLowerCase().replace(DENIAL, '');
    this.#words = wordsOf(`${stated} ${JSON.stringify([homepage, repository, metadata]).slice(0, 2000)}`);
  }

  /** Whether it names this product or service. */
  names(name: string): boolean {
    return isNamedIn(this.#words, name);
  }

  /** Whether the description, which is what a user reads when choosing the skill, says that this is its job. */
  declares(job: Job): boolean {
    return JOBS[job].test(this.#description);
  }

  /** Whether its instructions name this file, which may then be more than test data. */
  refersTo(path: string): boolean {
    return this.entryText.includes(path.slice(path.lastIndexOf('/') + 1));
  }

  mentions(pattern: RegExp): boolean {
    return pattern.test(this.text);
  }
}

export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, '');
}

export function wordsOf(text: string): string {
  return ` ${text
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')} `;
}

/** In whole words, however the name is spaced: `eting` is not in "meeting", and `tidetimes` is in "Tide Times". */
export function isNamedIn(words: string, name: string): boolean {
  const letters = lettersOf(name);
  return letters.length >= 3 && new RegExp(` ${[...letters].join(' ?')}s? `).test(words);
}
