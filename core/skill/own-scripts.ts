import { baseName } from './member.js';

const ENDING = String.raw`\.(?:py|sh|bash|zsh|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd|lua|swift|exe)(?![\w/-]|\.\w)`;
const PART = String.raw`\.?[\w\u00c0-\u024f\u4e00-\u9fff][\w\u00c0-\u024f\u4e00-\u9fff.@-]{0,80}`;
const SCRIPT = String.raw`(?:${PART}[\\/]){0,6}${PART}${ENDING}`;
const PROGRAM = String.raw`${SCRIPT}|(?:scripts|bin)/[\w-]{1,80}(?![\w/-]|\.\w)`;

/** Most texts name no script, and this pattern takes a fraction of the time of those that say whose one is. */
const ANY_SCRIPT = new RegExp(`${ENDING}|(?:scripts|bin)/|-m scripts`, 'i');

/** The names by which agents and authors mean the skill's own folder. */
const OWN_FOLDER = String.raw`(?:[{<$](?:[\w -]{0,20}(?:skill|plugin)[\w -]{0,20}|base_?dir)[}>]{0,2}|skill_(?:dir|root|path))"?`;
const RUNNER = String.raw`python[\d.]{0,5}|py|(?:ba|z|da)?sh|source|node|tsx|ts-node|bun|deno|ruby|perl|php|pwsh|powershell|swift|run|runs|running|execute|exec|运行|执行`;
const OPTIONS = String.raw`(?: +(?:run|--?[a-z][\w=-]{0,30}|Bypass)){0,5}`;
const COMMAND_START = String.raw`(?:^|&&|[;|]|\$\(|\bsudo|\bcommand:)[ \t$>"']{0,20}`;

const ANCHORED = new RegExp(String.raw`${OWN_FOLDER}[\\/](${PROGRAM})`, 'gi');
const RELATIVE = [
  String.raw`(?<![a-z.-])(?:${RUNNER})${OPTIONS}(?: the(?: \w+)?)?(?: script)?[: \t"'\x60*]{1,12}(?:\.[\\/]|\$\{?\w{1,30}\}?/(?=scripts/))?(${SCRIPT})`,
  String.raw`(?:${COMMAND_START}|\x60|\b(?:run|execute) )\.[\\/](${PROGRAM})`,
  // Whatever a skill points to in `scripts`, it is there to be run.
  String.raw`(?:${COMMAND_START}|\x60|\]\()(scripts/${SCRIPT})`,
].map((source) => new RegExp(source, 'gim'));

const MODULE = /\bpython[\d.]{0,5} -m (scripts(?:\.\w{1,80}){1,6})/g;

/** Where a skill keeps what it runs. A script in any other folder is the project's. */
const SKILL_LAYOUT = /^(?:(?:scripts?|tools|bin|assets|resources|references?|helpers|hooks)\/.+|[^/]+)$/i;
const PROJECT_BINARY = 'rails|rake|bundle|console|dev|setup|activate';
const STOCK_NAME = 'app|server|index|train|test|script|file|example|program|autogen|node|next|vue|curl|powershell|cmd';
/** What projects call their own entry points, and what manuals call a script that the reader is to write. */
const PROJECT_FILE = new RegExp(
  [
    String.raw`^(?:bin/(?:${PROJECT_BINARY})$|(?:manage|setup|conftest)\.py$|(?:${STOCK_NAME})\.\w+$|(?:gradlew|mvnw)\b)`,
    '(?:^|/)(?:my|your|some|test)[_-]',
    String.raw`\.(?:test|spec|config)\.`,
  ].join('|'),
  'i',
);

const MAKERS = [
  String.raw`(?:(?<=\s)>>?|\btee(?: -a)?|(?<=\s)-o|--output|-OutFile) ?`,
  // The comment that heads a listing.
  String.raw`\x60{3}\w{1,20}\n(?:#!.{1,40}\n)?(?:#|//) (?:file: )?`,
  'https?://',
  String.raw`\b(?:create|write|generate|save (?:\w{1,20} ){0,3}(?:as|to))(?: (?:a|the|new|file|script|named|called)){0,4}:? `,
];
/** A file that the text itself writes or downloads. */
const MADE = new RegExp(String.raw`(?:${MAKERS.join('|')})["'\x60*]{0,3}([\w.:@%~/-]{1,300})`, 'gi');

/**
 * The scripts that a text runs from its own folder, by their paths in it. The user's project files are not among them,
 * nor what the text makes or downloads. `name` is the skill's, by which it may spell out where it is installed.
 */
export function ownScripts(text: string, name: string | null): string[] {
  if (!ANY_SCRIPT.test(text)) return [];
  const pathsOf = (pattern: RegExp, within: string) =>
    Array.from(within.matchAll(pattern), ([, path = '']) => path.replaceAll('\\', '/'));
  const own = new Set(pathsOf(ANCHORED, text));
  // The pattern is compiled for each name, which costs more than all the rest.
  if (name !== null && /^[\w.-]{1,80}$/.test(name) && text.toLowerCase().includes(`/${name.toLowerCase()}/`)) {
    const installed = new RegExp(
      String.raw`(?:skills|path/to)/(?:[\w-]{1,40}/)?${name.replaceAll('.', '\\.')}/(${PROGRAM})`,
      'gi',
    );
    for (const path of pathsOf(installed, text)) own.add(path);
  }
  // After a clone, the commands stand in the clone.
  const before = text.replace(/\bgit clone [^\n]{1,300}\n?[^\n]{0,20}\bcd [^`]{0,2000}/g, '');
  const modules = pathsOf(MODULE, before).map((module) => `${module.replaceAll('.', '/')}.py`);
  const relative = [...RELATIVE.flatMap((pattern) => pathsOf(pattern, before)), ...modules].filter(
    (path) => SKILL_LAYOUT.test(path) && !PROJECT_FILE.test(path),
  );
  if (relative.length === 0) return [...own];
  const made = new Set(pathsOf(MADE, text).map((path) => baseName(path).replace(/[.:]$/, '')));
  return [...new Set([...own, ...relative.filter((path) => !made.has(baseName(path)))])];
}
