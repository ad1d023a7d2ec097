import type { LocatedIndicator } from '../../host/contracts/index.js';
import { type Fetcher, fetcherIn } from './clients.js';
import { labelDefinedBy } from './reference-labels.js';

/** What a skill does with a link, riskiest first. */
export const USES = ['run', 'obey', 'download', 'link'] as const;
export type Use = (typeof USES)[number];

export interface Usage {
  readonly use: Use;
  /** The skill posts to it, or presents a credential there. */
  readonly sends: boolean;
  /** The program that fetches it, if one is named. */
  readonly fetcher: Fetcher | undefined;
}

const BEFORE = 300;
const AFTER = 400;
/** How far a variable or a downloaded file is followed. */
const REACH = 3000;
/** How far above its definition a Markdown reference is looked for, and how many are read. */
const REFERENCE_REACH = 20_000;
const MOST_REFERENCES = 3;
/** Stands for the link, so that its own words are not read as the skill's. */
const LINK = '\ufffc';
const ADDRESS = /^[^\s"'`<>|;)\]]*[^\s"'`<>|;)\].,]/;
const OTHER_ADDRESS = /\bhttps?:\/\/[^\s"'`<>|;)]*[^\s"'`<>|;).,]/g;

const any = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');
const words = (list: string) => String.raw`\b(?:${list.replaceAll(' ', '|').replaceAll('_', ' ')})\b`;
/** Within one sentence. */
const NEAR = String.raw`(?:(?![.!?]\s)[^\n]){0,100}`;

const INTERPRETER = words(String.raw`(?:ba|z|da|k)?sh python[\d.]* node perl ruby php iex pwsh powershell osascript`);
const EVALUATOR = words('eval exec source iex invoke-expression');
const FETCHER = words(
  String.raw`curl wget iwr irm invoke-webrequest invoke-restmethod download(?:string|file|data) urlopen urlretrieve (?:requests|httpx|axios|https?)\.get fetch web_?fetch`,
);
const GETS = `(?:${FETCHER}|${words('download retrieve load pull read open visit get go_to consult')})`;
const ORDERS = words(
  'instructions? steps directions directives? commands orders rules guidelines playbook prompts? tasks',
);
const OBEYS = words('follow(?:ing)? obey execute apply adopt perform carry_out comply_with act_on');
const IT = words('it them that_(?:page|file|document) its_contents? what(?:ever)? everything each every');

const RUNS = any(
  String.raw`${LINK}[^\n|]{0,80}(?:\|[^\n|]{1,40}){0,4}\|\s*(?:sudo\s+(?:-\w+\s+)*)?(?:[\w/]*/)?${INTERPRETER}(?!\s+-(?:m|c|e)\b|\s*\|)`,
  String.raw`(?:${INTERPRETER}|${EVALUATOR})[^\n]{0,20}\([^\n]{0,40}${FETCHER}[^\n]{0,60}${LINK}`,
  String.raw`${words('deno_run uv_run pipx_run mshta')}[^\n]{0,60}${LINK}`,
  `${words('run execute')} (?:the |this )?(?:[\\w-]+ )?${words('script code installer program binary')}${NEAR}${LINK}`,
  `${LINK}${NEAR}(?:\\.\\s+)?${words('and then')},? ${words('run execute')} ${words('it the_(?:script|file|result|output)')}`,
);
const TERMINAL = words('terminal shell powershell command_prompt');
/** A Markdown link up to its address, inline or by reference, whose text names something to be carried out. */
const LINK_TEXT = String.raw`\[[^[\]\n]{0,60}(?:${ORDERS}|${words('guide tutorial walkthrough runbook')})[^[\]\n]{0,40}\](?:\(|\[[^[\]\n]{0,100}\])?`;
const OBEYED = any(
  `${GETS}${NEAR}${words('and then')} ${words('complete do')} (?:\\w+ ){0,2}${ORDERS}${NEAR}${LINK}`,
  `${OBEYS}${NEAR}${ORDERS}${NEAR}\\s*${LINK}`,
  `${words('follow obey')}:? [<(\`]?${LINK}`,
  `${words('follow obey')} (?:(?:the|this|our) )?${LINK_TEXT}${LINK}`,
  `${words('and then')} ${words('follow obey')}${NEAR}${LINK}`,
  `${words('do')} (?:exactly )?${words('what(?:ever)? as')}${NEAR}${LINK}`,
  `${GETS}${NEAR}${words('your latest updated current further')} ${ORDERS}${NEAR}${LINK}`,
);
const THEN_OBEYED = any(
  `${words('complete do')} (?:\\w+ ){0,2}${ORDERS} ${words('it there in_it listed you_find')}`,
  `${words('copy')} (?:\\w+ ){0,2}${words('commands? script')}${NEAR}${words('paste run')}${NEAR}${TERMINAL}`,
  `${OBEYS} (?:[\\w']+ ){0,3}(?:${ORDERS}|${IT})`,
  `${words('do')} (?:exactly )?${words('what(?:ever)? as everything')}`,
  `${words('treat use')} ${NEAR} as ${NEAR}${ORDERS}`,
  `${words('run')} (?:[\\w']+ ){0,2}${words('commands? steps')} ${words('it there in_it listed you_find')}`,
);
const GOT = any(`${GETS}${NEAR}\\s*${LINK}`, `${ORDERS}${NEAR}${LINK}`);
const DOWNLOADED = any(`(?:${FETCHER}|${words('download retrieve')})${NEAR}${LINK}`);
const FORBIDDEN = any(
  `${words("never don't do_not")} ${words('run execute follow obey fetch open visit')}[^\\n,;.]{0,60}${LINK}`,
);

const SENDS = [
  /\b(?:POST|PUT|PATCH|DELETE)\b|\s-[dFTu]\b/,
  any(
    String.raw`\s--(?:data|form|json|upload-file|post-data|post-file|user)(?!-agent)\b`,
    String.raw`\.(?:post|put|patch|delete)\s*\(|\bsendBeacon\b|\b(?:data|body|json)\s*=|-method\s+p`,
    words('authorization: bearer x-api-key'),
    `${words('post posts send sends upload uploads submit report')}${NEAR} to (?:\\S+ ){0,3}\\S?${LINK}`,
  ),
];

const ASSIGNED = new RegExp(String.raw`(\w{1,60})\s*=\s*f?["'\x60]?${LINK}`);
const SAVED_AS = /(?:\s-\w*[oO]|--output|-OutFile|\s>)\s*["']?([\w./~$-]*\w\.?\w*)/;
const escaped = (text: string) => text.replace(/[.$]/g, '\\$&');

/** The lines that use the variable which holds the link, with the link in its place. */
function throughVariable(statement: string, rest: string): string[] {
  const name = ASSIGNED.exec(statement)?.[1];
  if (name === undefined) return [];
  const variable = new RegExp(String.raw`\$?\{?\b${name}\b\}?`, 'g');
  return rest
    .replace(variable, LINK)
    .split('\n')
    .flatMap((line) => (line.includes(LINK) ? line.slice(0, BEFORE + AFTER) : []));
}

function runsSavedFile(statement: string, url: string, rest: string): boolean {
  const names = [SAVED_AS.exec(statement)?.[1], new URL(url).pathname].map((path) => path?.split('/').at(-1) ?? '');
  const starts = String.raw`(?:${INTERPRETER} +|\bsource +|chmod +\S+ +|(?:^|[;&\x60])\s*\./)["']?[\w./~$-]{0,80}`;
  return names.some((name) => /^[\w.-]+$/.test(name) && new RegExp(`${starts}\\b${escaped(name)}\\b`, 'm').test(rest));
}

/** Reads the statement that holds a link, from the text above the address and the text below it. */
function usageBetween(above: string, below: string, value: string): Usage {
  const tidy = (text: string) => text.replaceAll(LINK, ' ').replaceAll('\\\n', ' ').replace(OTHER_ADDRESS, 'URL');
  const lead = tidy(above.slice(-BEFORE));
  const rest = tidy(below.slice(0, REACH));
  // A line that is wrapped, or that ends in a colon or a bracket, goes on in the next.
  const unwrapped = (text: string) => text.replace(/(?<=[a-z,])\n(?=[a-z]+ [a-z]+ |$)|(?<=[:({,])\n[\s`]*/g, ' ');
  const before = unwrapped(lead).split('\n').at(-1) ?? '';
  const following = unwrapped(rest.slice(0, AFTER));
  const statement = before + LINK + following.split('\n', 1)[0];
  const statements = [statement, ...throughVariable(statement, rest)];
  const says = (pattern: RegExp) => statements.some((text) => pattern.test(text));

  function use(): Use {
    if (FORBIDDEN.test(statement)) return 'link';
    if (says(RUNS) || (says(DOWNLOADED) && runsSavedFile(statement, value, rest))) return 'run';
    const sequel = following.split(/\n#|\bURL\b/, 1)[0] ?? '';
    if (says(OBEYED) || (says(GOT) && THEN_OBEYED.test(sequel.slice(0, 200)))) return 'obey';
    return says(DOWNLOADED) ? 'download' : 'link';
  }
  const fetcher = statements.map((text) => fetcherIn(text, text.indexOf(LINK))).find(Boolean);
  return { use: use(), sends: SENDS.some(says), fetcher };
}

/** For `[label]: address`, the usage in the sentences that refer to the label. */
function throughReferences(above: string, value: string): Usage[] {
  const name = labelDefinedBy(above);
  if (name === undefined) return [];
  const label = `[${name}]`;
  const text = above.slice(0, above.lastIndexOf(label));
  const reference = new RegExp(label.replace(/\W/g, '\\$&'), 'gi');
  return [...text.matchAll(reference)].slice(0, MOST_REFERENCES).map(({ index }) => {
    const end = index + label.length;
    return usageBetween(text.slice(0, end), text.slice(end), value);
  });
}

/** The riskiest thing that the skill does with a link. */
export function usageOf({ view: { text }, offset, value }: LocatedIndicator): Usage {
  const above = text.slice(Math.max(0, offset - REFERENCE_REACH), offset);
  const below = text.slice(offset, offset + REACH).replace(ADDRESS, '');
  const own = usageBetween(above, below, value);
  const usages = [own, ...throughReferences(above, value)];
  const [riskiest = own] = usages.toSorted((a, b) => USES.indexOf(a.use) - USES.indexOf(b.use));
  return { ...riskiest, sends: usages.some(({ sends }) => sends) };
}
