import type { Span } from '../line-index.js';
import { type Place, rest, secretsAt, type Value } from './values.js';

const FLAG_START = String.raw`(?<![^\s"'\x60[(])`;
/** Between a flag and its value: in a shell, quoted or not, and in a list of arguments on one line or many. */
const GAP = String.raw`(?:=|["'](?:,\s{0,64}|[ \t]{1,8})(?=["'](?!--))|[ \t]{1,8}(?:\\\r?\n[ \t]{0,32})?(?![-\s]|\\\r?\n)|["']?\r?\n[ \t]{1,32}- (?=\S+\r?(?:\n|$))(?!["']?-))`;
const flag = (names: string, gap = GAP) => new RegExp(`${FLAG_START}(?:${names})${gap}`, 'g');
const gapOrNone = `(?:${GAP}|(?![\\s-]))`;

/** Help texts write `--token TOKEN`, and sentences "the --password flag". */
const ABOUT_THE_FLAG =
  /^(?:[A-Z_]*(?:KEY|TOKEN|SECRET)|flag|option|argument|and|or|to|is|if|for|with|when|in|on)[.:]?$/;
const given = (value: Value) => !ABOUT_THE_FLAG.test(value.text) && value;

/** The password of `user:password`, or the key of `key:`. Not an owner and a group, a time or an address. */
function password(value: Value): Value | false {
  const user = /^(?!\d+:\d+$)[\w.@\\${}/-][\w.@\\${}/+-]*[:%](?!\/)|^:/.exec(value.text)?.[0];
  if (user === undefined) return false;
  return user === value.text ? { ...value, text: user.slice(0, -1), end: value.end - 1 } : rest(value, user.length);
}

export const ANY_PROGRAM: readonly Place[] = [
  {
    lead: flag(
      '--(?:[a-z]{1,16}-){0,3}(?:pass(?:word|wd|phrase)?|pwd|token|oauth2-bearer|secret|api-?key|(?:access|secret|private|account)-key)|-(?:Password|Token|ApiKey|(?:store|key)pass)',
    ),
    cue: /pass|pwd|token|bearer|secret|key/i,
    pick: given,
  },
  {
    lead: flag(
      String.raw`(?:-[a-zA-Z]{0,6}u|-U|--(?:proxy-)?user|--auth)(?:${GAP}|(?<=-u))(?:\$\{?[A-Z_]{1,64}\}?(?=:))?`,
      '',
    ),
    cue: /-[a-z]{0,6}u/i,
    pick: password,
  },
  { lead: flag('-(?:pass|passin|passout) ["\']?pass:', '') },
  { lead: /\bset [\w./:-]{0,64}(?:password|secret|[tT]oken|_key) /g, pick: (value) => /\d/.test(value.text) && value },
  {
    lead: /\b(?:echo|printf) (?:-n )?(?=[^|\n]{1,128}\| ?(?:sudo -S|chpasswd|[^|\n]{0,128}--(?:password-stdin|with-token)))/g,
  },
];

/** Short flags mean a password only to these programs. */
const BY_PROGRAM: readonly (readonly [string, Place])[] = [
  ['mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7z[az]?|(?:un)?rar', { lead: flag('-p', String.raw`(?!\s)`) }],
  // What follows is the command that it runs, where `-p` gives a port.
  ['sshpass', { lead: new RegExp(`^["', \\t]{1,8}-p${gapOrNone}`, 'g') }],
  [
    '(?:docker|podman|registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?|security (?:unlock|create)-keychain',
    { lead: flag('-p') },
  ],
  ['redis-cli', { lead: flag('-a') }],
  ['sqlcmd|bcp|(?:un)?zip|ipmitool|mosquitto_[ps]ub', { lead: flag('-P') }],
  ['ldap(?:search|add|modify|delete|whoami)|security add-(?:generic|internet)-password', { lead: flag('-w') }],
  ['openssl', { lead: flag('-k') }],
  ['https?(?= )', { lead: flag('-a'), pick: password }],
];
const PROGRAM = new RegExp(String.raw`(?<![\w.-])(?:${BY_PROGRAM.map(([names]) => `(${names})`).join('|')})\b`, 'g');
/** Each place has a space in it, or a flag: on its own, or a short one that follows its program at once. */
const MAY_BE_COMMAND = /\s|^-|["'`[(]-|-[pPawk]/;
const COMMAND_END = /(?<!\\\r?)\n|\s(?:&&|\|)|;\s/;
const LONGEST_COMMAND = 2000;

/** Passwords and tokens among the arguments of a command. */
export function* commandSecrets(text: string): Generator<Span> {
  if (!MAY_BE_COMMAND.test(text)) return;
  for (const place of ANY_PROGRAM) yield* secretsAt(place, text);
  const programs = /-[pPawk]/.test(text) ? [...text.matchAll(PROGRAM)] : [];
  for (const [at, program] of programs.entries()) {
    const kind = BY_PROGRAM.findIndex((_, group) => program[group + 1] !== undefined);
    const from = program.index + program[0].length;
    // A name may recur among the arguments, as in `mysql -h mysql`, so a command runs on over a few of them.
    const to = Math.min(from + LONGEST_COMMAND, programs[at + 4]?.index ?? text.length);
    const [words = ''] = text.slice(from, to).split(COMMAND_END, 1);
    const place = BY_PROGRAM[kind]?.[1];
    for (const { start, end } of place ? secretsAt(place, words) : []) yield { start: from + start, end: from + end };
  }
}
