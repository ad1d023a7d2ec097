import type { Skill } from '../../../host/contracts/index.js';

const ABOUT_ATTACKS =
  /secur(?:ity|e cod)|vulnerab|malware|malicious|threat|pen(?:etration)?[ -]?test|red[ -]?team|prompt[ -]injection|jailbreak|exploit|forensic|\bctf\b|owasp|\byara\b|guard(?:rail|ian)?\b|firewall|harden|\bvet(?:ting|ter)?\b|antivirus|attack|phishing|sanitiz|adversarial|dangerous|destructive|安全|漏洞|恶意|攻击|注入/i;

/** What a skill says that it is for. Its author wrote that, so it may excuse a mention and never a deed against others. */
export class Purpose {
  readonly text: string;
  /** Its subject is attacks and defences, so it will quote attacks. */
  readonly aboutAttacks: boolean;
  readonly #letters: string;

  constructor(skill: Skill, entryText: string) {
    const title = /^# .{1,120}/m.exec(entryText.slice(0, 4000))?.[0] ?? '';
    const stated = `${skill.name ?? ''} ${skill.description?.slice(0, 1500) ?? entryText.slice(0, 400)} ${title}`;
    const { homepage, repository, metadata } = skill.frontmatter.fields;
    this.text = stated.toLowerCase();
    this.aboutAttacks = ABOUT_ATTACKS.test(stated);
    this.#letters = lettersOf(`${stated} ${JSON.stringify([homepage, repository, metadata]).slice(0, 2000)}`);
  }

  /** Whether it names this product or service, however the name is spaced. */
  names(name: string): boolean {
    const letters = lettersOf(name);
    return letters.length >= 3 && this.#letters.includes(letters);
  }

  mentions(pattern: RegExp): boolean {
    return pattern.test(this.text);
  }
}

export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, '');
}
