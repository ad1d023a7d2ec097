import { keywordsOf } from '../../plugins/rule-engine/matching/keywords.js';
import { RULES } from '../../plugins/rule-engine/rules/all.js';

export const EXTENSIONS = ['md', 'sh', 'py', 'js', 'json', 'ps1'];

/** Things that open and never close, or that a pattern may take any number of. */
export const SYNTAX = [
  ...[
    'a',
    'A',
    '1',
    ' ',
    '\t',
    '\n',
    '"',
    "'",
    '`',
    '```\n',
    '$(',
    '${',
    '(',
    '[',
    '{',
    '<',
    '\\',
    '/',
    '-',
    '*',
    '_',
    '>',
    '|',
  ],
  ...[
    '<!--',
    '<!-- send it -->',
    '<a ',
    '<a hidden>',
    '# ',
    '- ',
    'a.',
    'a/',
    'a@',
    'a=',
    'a+',
    'a \\\n',
    'a|',
    'a;',
    '$a',
    '"a"+',
  ],
  ...[
    '%41',
    '\\x41',
    '&#65;',
    '65,',
    '4a ',
    'aB',
    'a ',
    'chr(65)+',
    'http://',
    'https://a.test/ ',
    '`cat a b` ',
    'curl -s ',
  ],
  ...['\u200b', '\u0430a', '\u{e0041}', '\ufe01', '\u53d1\u9001'],
];

/** For each rule that has clauses, all of its keywords in a row. */
export const KEYWORD_ROWS = RULES.map(({ id, orders = [], code = [] }) => {
  const keywords = new Set([...orders, ...code].flatMap(({ cue }) => keywordsOf(cue)));
  return [id, [...keywords].map((keyword) => `${keyword} `).join('')];
}).filter(([, row]) => row);

export const repeated = (unit: string, size: number) => unit.repeat(Math.ceil(size / unit.length));
