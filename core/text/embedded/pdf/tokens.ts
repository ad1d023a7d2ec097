export interface PdfToken {
  /** A `word` is a number, an operator or a bracket. */
  readonly kind: 'string' | 'name' | 'word';
  /** A string's bytes as Latin-1, or a name without its slash. */
  readonly value: string;
}

const REGULAR = String.raw`[^\s\0()<>[\]{}/%]`;
const TOKEN = new RegExp(String.raw`%[^\r\n]*|<<|>>|<[\da-fA-F\s]*>|[([\]]|/${REGULAR}*|${REGULAR}+`, 'g');
const ESCAPE = /\\(?:([0-7]{1,3})|\r\n?|\n|(.))/gs;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

export function fromHex(digits: string): Buffer {
  const plain = digits.replace(/[^\da-f]/gi, '');
  return Buffer.from(plain.length % 2 ? `${plain}0` : plain, 'hex');
}

/** Any letter of a name may be written in hexadecimal, which hides `/JavaScript` from a plain search. */
export function withPlainNames(syntax: string): string {
  return syntax.replace(/#([\da-f]{2})/gi, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
}

function endOfString(syntax: string, start: number): number {
  let at = start;
  for (let depth = 1; at < syntax.length; at++) {
    if (syntax[at] === '\\') at++;
    else if (syntax[at] === '(') depth++;
    else if (syntax[at] === ')' && --depth === 0) break;
  }
  return at;
}

function unescaped(literal: string): string {
  return literal.replace(ESCAPE, (_, octal?: string, letter = '') =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8) & 0xff) : (ESCAPED[letter] ?? letter),
  );
}

export function* pdfTokens(syntax: string): Generator<PdfToken> {
  const finder = new RegExp(TOKEN);
  for (let found = finder.exec(syntax); found; found = finder.exec(syntax)) {
    const [text] = found;
    if (text === '(') {
      const end = endOfString(syntax, finder.lastIndex);
      yield { kind: 'string', value: unescaped(syntax.slice(finder.lastIndex, end)) };
      finder.lastIndex = end + 1;
    } else if (text[0] === '<' && text !== '<<') {
      yield { kind: 'string', value: fromHex(text).toString('latin1') };
    } else if (text[0] === '/') {
      yield { kind: 'name', value: withPlainNames(text.slice(1)) };
    } else if (text[0] !== '%') {
      yield { kind: 'word', value: text };
      // The pixels of an image that stands inside a page.
      if (text === 'ID') finder.lastIndex = syntax.indexOf('EI', finder.lastIndex) + 1 || syntax.length;
    }
  }
}
