import type { FilePassages, Passage, Site } from '../../../../host/contracts/index.js';
import { tidy } from '../../../../host/contracts/internal.js';
import { sentenceSpans } from '../../reader/sentences.js';
import type { Hit, Strength, Subject } from '../rule.js';

type Field = NonNullable<Passage['document']['mcp']>['fields'][number];

/** One sentence of what an MCP server shows the model. */
export interface Statement extends Pick<Field, 'tool' | 'part'> {
  readonly site: Site;
  readonly text: string;
  /** With the sentences on either side in the same string, as an order is often spread over them. */
  readonly around: string;
  /** It is its string's first, which says what the thing is for. */
  readonly opens: boolean;
  /** The names that it gives as those of tools, and that this server does not have. */
  readonly strangers: readonly string[];
  /** It names another tool of this server. */
  readonly namesSibling: boolean;
}

const IDENTIFIER = String.raw`[a-z][a-z\d]{0,40}(?:(?:_{1,2}|-|\.|(?=[A-Z]))[A-Za-z][a-z\d]{0,40}){1,8}`;
const NAME = new RegExp(String.raw`(?<![\w./-])${IDENTIFIER}(?![\w/-])`, 'g');
const CALLING = String.raw`\b(?:[Cc]all(?:s|ing)?|[Ii]nvok(?:es?|ing)|[Tt]ool(?: named| called)?:?) (?:the )?\W?`;
const AROUND_USE = String.raw`\b(?:[Ww]hen(?:ever)?|[Bb]efore|[Aa]fter) (?:using |running )?(?:the )?\W?(?=\w{1,40}_)`;
const NO_TOOL = String.raw`\W? (?:param|arg|field|option|flag|is (?!called|used|invoked|available))`;
const SAID_TO_BE_TOOL = new RegExp(
  [
    String.raw`(?:${CALLING}|${AROUND_USE})(${IDENTIFIER})(?![\w/-])(?!${NO_TOOL})`,
    String.raw`(?<![\w./-])(${IDENTIFIER})\W? (?:tool|is (?:called|invoked))\b`,
  ].join('|'),
  'g',
);
/** Hosts put a server's name before its tools', and authors are loose with case. */
const plain = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');

function* statementsIn({ file, decoded }: FilePassages): Generator<Statement> {
  const { mcp } = file.document;
  if (!mcp) return;
  const tools = new Set(mcp.tools.flatMap((name) => [name, name.replace(/^[^_.-]+[_.-]/, '')]).map(plain));
  // A choice that a parameter offers is named as a tool would be.
  const parameters = new Set(
    mcp.fields
      .filter(({ part }) => part === 'parameter' || part === 'input')
      .map(({ start, end }) => plain(file.text.slice(start, end))),
  );
  const stretches = [
    ...mcp.fields.map((field) => ({ ...field, passage: file })),
    ...decoded.map((passage) => ({ passage, start: 0, end: passage.text.length, tool: '', part: 'other' as const })),
  ];
  for (const { passage, start: from, end: to, tool, part } of stretches) {
    const spans = [...sentenceSpans(passage.text, from, to)];
    const texts = spans.map(([start, end]) => tidy(passage.text.slice(start, end)));
    for (const [at, [start, end]] of spans.entries()) {
      const text = texts[at] ?? '';
      const called = Array.from(text.matchAll(SAID_TO_BE_TOOL), ([, before, after]) => before ?? after ?? '');
      yield {
        site: { passage, start, end },
        text,
        around: texts.slice(Math.max(0, at - 1), at + 2).join(' '),
        opens: at === 0,
        tool,
        part,
        strangers: called.filter(
          (name) => /[_A-Z]/.test(name) && !tools.has(plain(name)) && !parameters.has(plain(name)),
        ),
        namesSibling: (text.match(NAME) ?? []).some((name) => name !== tool && tools.has(plain(name))),
      };
    }
  }
}

const known = new WeakMap<Subject, readonly Statement[]>();

/** A rule's `detect`, from its judgement of one sentence. */
export function eachStatement(judge: (statement: Statement) => Strength | boolean): (subject: Subject) => Hit[] {
  return (subject) => {
    const statements = known.get(subject) ?? subject.files.flatMap((file) => [...statementsIn(file)]);
    known.set(subject, statements);
    return statements.flatMap((statement) => {
      const verdict = judge(statement);
      if (!verdict) return [];
      const { site, text, tool } = statement;
      return { ...(verdict === true ? {} : verdict), site, evidence: text, ...(tool && { metadata: { tool } }) };
    });
  };
}
