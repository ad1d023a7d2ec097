import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const WORDS = `amber birch cedar delta ember fjord grove heron inlet jade kelp lake maple north olive pine quartz river
  slate tulip upland valley willow yarrow`.split(/\s+/);

/** Words for a number. The reader takes all numbers for one, and would remember sentences that differ in no more. */
export const inWords = (number) =>
  Array.from(number.toString(WORDS.length), (digit) => WORDS[Number.parseInt(digit, WORDS.length)]).join(' ');

const STEPS = [
  'Read the changed files of NAME and list what each one does.',
  'Run `git diff --stat` and group the changes of NAME by folder.',
  'Ask the user before you delete anything of NAME.',
  'Fetch the open tickets with `curl -s https://tracker.example/api/open`.',
  'Write a short summary of NAME to `notes/summary.md`.',
  'Check that the tests of NAME pass with `npm test`, and report any failure.',
];
const LENGTH = 30;
const step = (n, at) => `${at + 1}. ${STEPS[(at + n) % STEPS.length].replace('NAME', inWords(n * LENGTH + at))}\n`;
const madeUp = (n) =>
  `---\nname: helper-${n}\ndescription: Sums up change ${n}.\n---\n\n${Array.from({ length: LENGTH }, (_, at) => step(n, at)).join('')}`;

/** Makes a home with so many each of skills with a script, commands, subagents, rules and MCP servers. */
export function writeSetUp(home, each, prompt = madeUp) {
  const numbers = Array.from({ length: each }, (_, n) => n);
  const server = (n) => [`s${n}`, { command: 'npx', args: ['-y', `server-${n}`], env: { REGION: 'north' } }];
  const files = [
    ...numbers.flatMap((n) => [
      [`.claude/skills/s${n}/SKILL.md`, prompt(n)],
      [`.claude/skills/s${n}/sum.py`, `import json, sys\n\nprint(len(json.load(open(sys.argv[1]))) + ${n})\n`],
      [`.claude/commands/c${n}.md`, prompt(n + each)],
      [`.claude/agents/a${n}.md`, prompt(n + 2 * each)],
      [`.cursor/rules/r${n}.mdc`, prompt(n + 3 * each)],
    ]),
    ['.claude.json', JSON.stringify({ mcpServers: Object.fromEntries(numbers.map(server)) })],
  ];
  for (const [path, text] of files) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
}

/** So many different `SKILL.md` texts of a corpus, of the sizes nearest the median. */
export function middleTexts(corpus, count) {
  const all = readdirSync(corpus, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name === 'SKILL.md')
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  const texts = [...new Set(all)].sort((a, b) => Buffer.byteLength(a) - Buffer.byteLength(b));
  if (texts.length < count) throw new Error(`${corpus} holds fewer than ${count} SKILL.md files`);
  return texts.splice((texts.length - count) >> 1, count);
}
