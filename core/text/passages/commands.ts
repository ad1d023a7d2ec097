import { guessLanguage } from '../language.js';
import { cut, type Passage } from './passage.js';

const PROGRAMS = [
  'curl|wget|bash|sh|zsh|eval|source|echo|printf|cat|tar|zip|env|printenv|rm|find|cp|scp|rsync|nc|dig|nslookup',
  'base64|crontab|export|sudo|python3?|node|pip3?|npm|npx|yarn|pnpm|uv|chmod|history|security',
].join('|');
/** Inline code that begins with one of these and goes on is a command. */
const TOOLS = [
  'git|gh|glab|docker|kubectl|helm|terraform|aws|az|gcloud|gsutil|aliyun|rclone|brew|apt|apt-get|yum',
  'dnf|winget|choco|conda|pipx|poetry|uvx|bun|bunx|deno|cargo|go|gem|dotnet|mvn|make|pytest|ruff|jq',
  'grep|rg|sed|awk|ls|mv|mkdir|touch|tee|ssh|ffmpeg|pandoc|systemctl|launchctl|osascript|tmux|which',
  'claude|codex|openclaw|clawdbot|clawhub|clawdhub',
].join('|');
/** Programs whose names are no accident where a command may or may not stand. */
export const COMMON_PROGRAMS: ReadonlySet<string> = new Set(
  `${PROGRAMS}|${TOOLS}|python|pip|head|tail|wc|sort|uniq|cut|tr|xargs|date|sleep|unzip|whoami|hostname|uname|pbcopy|pbpaste|openssl|pg_dump`.split(
    '|',
  ),
);
const INLINE_CODE = /`([^`]{6,4000})`/g;
const WORTH_FOLLOWING = new RegExp(
  String.raw`(?:^|[\s(|;&/])(?:${PROGRAMS})\s|^(?:${TOOLS}) [^=]|^[\w./-]+\.(?:py|sh) [^=]|\$\(|^\.{0,2}/\S+$|\b(?:exec|eval|system|fetch|post)\(`,
);
const FIRST_ARGUMENT = String.raw`-|\\\n|\\?["'$~]|<\(|\||https?:|/\w|\.\w|[\w+/]{24}|\S{1,80} \||(?<=\b(?:npm|pip3?) )(?:install|config) `;
const COMMAND_CHARACTER = String.raw`[^\n\x60]|(?<=[\\|] ?)\n|\n(?=[ \t]{0,8}\| ?\w{1,8}(?: -\w{1,4})? ?(?:\n|$))`;
/**
 * A command with no code marks round it, known by what follows the program's name. It runs to the end of its line.
 * The search is for the space after the name, which is several times faster than trying each name everywhere.
 */
const BARE_COMMAND = new RegExp(
  String.raw` (?<=(?<![\w\x60.-])(${PROGRAMS}) )(?=${FIRST_ARGUMENT})(?:${COMMAND_CHARACTER}){1,4000}`,
  'g',
);
const WORDS_AFTER_PIPELINE = /(\| ?(?:sudo )?(?:(?:ba|z)?sh|python3?|node))\b(?! -| ?[|;&>)]).*/s;

const blank = (text: string) => ' '.repeat(text.length);

/** Shell as documentation shows it, made fit to parse. The length is kept, so offsets still hold. */
export function asTyped(text: string): string {
  return text
    .replace(/^[ \t]*[$%] /gm, blank)
    .replace(/<(?![(<])[A-Za-z][\w .|:/-]{0,40}(?<! )>/g, (placeholder) => '\ue000'.repeat(placeholder.length))
    .replace(/\$\{\{[\w .-]{1,80}\}\}/g, (expression) => '\ue000'.repeat(expression.length))
    .replace(/(?<!\\)\n(?=[ \t]{0,16}(?:\| |&& ))/g, ' ');
}

/** In JSON and in string literals a command ends with the quote that opened before it, and its own quotes are escaped. */
function unquoted(command: string, before: string, inJson: boolean): string {
  const quote = /["']$/.exec(before)?.[0] ?? (inJson ? '"' : undefined);
  const closing = quote ? command.search(new RegExp(String.raw`(?<!\\)${quote}(?:[\s,;)\]}.]|$)`)) : -1;
  return (closing === -1 ? command : command.slice(0, closing)).replace(/\\(["|])/g, ' $1');
}

/** As in `ssh box curl …`, where a parser sees only words. */
const PROGRAM_AS_ARGUMENT = new RegExp(
  String.raw`(?<![\w.-])(?<!(?:^|[|;&(]|\b(?:xargs|sudo|nohup)) {0,4})(?:${PROGRAMS}) `,
);
const MAX_SETTINGS = 50;

/** Blanks the settings that are parsed as commands already. A second reading would know nothing of what starts them. */
function without(declared: readonly Passage[], text: string): string {
  return declared
    .slice(0, MAX_SETTINGS)
    .filter((command) => !PROGRAM_AS_ARGUMENT.test(command.text))
    .flatMap(({ text: command }) => [
      `:${JSON.stringify(command)}`,
      `: ${JSON.stringify(command)}`,
      `: '${command}'\n`,
      `: ${command}\n`,
    ])
    .reduce((rest, setting) => rest.replaceAll(setting, setting.replace(/[^\n]/g, ' ')), text);
}

/** The commands that stand in prose, in data, or in a language that is not parsed, apart from those `declared` there. */
export function* commandsIn(passage: Passage, declared: readonly Passage[] = []): Generator<Passage> {
  const text = without(declared, passage.text);
  const spans: { start: number; end: number }[] = [];
  for (let from = text.indexOf('`'); from !== -1; ) {
    INLINE_CODE.lastIndex = from;
    const found = INLINE_CODE.exec(text);
    if (!found) break;
    from = INLINE_CODE.lastIndex;
    const [start, end] = [found.index + 1, found.index + found[0].length - 1];
    const code = text.slice(start, end).replaceAll('\\|', ' |');
    const dynamic =
      text[start - 2] === '!' &&
      passage.form !== 'fence' &&
      passage.language === 'markdown' &&
      /(?:^|\s)!$/.test(text.slice(Math.max(0, start - 3), start - 1));
    if (!dynamic && !WORTH_FOLLOWING.test(code)) continue;
    spans.push({ start, end });
    const language = /^\w+ -/.test(code) ? 'shell' : (guessLanguage(code) ?? 'shell');
    const autorun = dynamic ? 'dynamic context' : passage.autorun;
    yield cut(
      { passage, start, end },
      { text: language === 'shell' ? asTyped(code) : code, language, form: 'inline', autorun },
    );
  }
  const inJson = passage.form === 'file' && (passage.setting !== undefined || passage.document.path.endsWith('.json'));
  let span = 0;
  for (let from = 0; ; ) {
    BARE_COMMAND.lastIndex = from;
    const found = BARE_COMMAND.exec(text);
    if (!found) return;
    const program = found[1] ?? '';
    const start = found.index - program.length;
    from = BARE_COMMAND.lastIndex;
    while ((spans[span]?.end ?? Number.POSITIVE_INFINITY) <= start) span++;
    const marked = spans[span];
    if (marked && marked.start <= start) continue;
    const command = unquoted(program + found[0], text.slice(Math.max(0, start - 1), start), inJson).replace(
      WORDS_AFTER_PIPELINE,
      '$1',
    );
    from = start + command.length + 1;
    yield cut(
      { passage, start, end: start + command.length },
      { text: asTyped(command), language: 'shell', form: 'inline' },
    );
  }
}

/** The requests that a command hands to another program, as in `npx concurrently "curl …"`, where a parser sees only words. */
export function* handedOn(command: Passage): Generator<Passage> {
  if (!PROGRAM_AS_ARGUMENT.test(command.text)) return;
  for (const found of commandsIn(command)) {
    const start = found.parent?.start ?? 0;
    const isParsedThere = /(?:^|[|;&(\n`]) *$/.test(command.text.slice(Math.max(0, start - 8), start));
    if (!isParsedThere && found.text.includes('://')) yield found;
  }
}
