import type { Span } from '../line-index.js';

export interface XmlToken extends Span {
  /** `empty` is an element that closes itself. */
  readonly kind: 'open' | 'close' | 'empty' | 'text' | 'comment';
  /** An element's name without its prefix, since a document may choose any. */
  readonly name: string;
  /** An element's attributes as written, or the text. */
  readonly value: string;
}

const NAME = String.raw`[\w:.-]{1,100}`;
const QUOTED = `"[^"<]*"|'[^'<]*'`;
const TAG = String.raw`<([/?]?)(${NAME})((?:\s+${NAME}\s*=\s*(?:${QUOTED})){0,200})\s*([/?]?)>`;
const MARKUP = new RegExp(String.raw`${TAG}|<!--|<!\[CDATA\[`, 'g');
const ATTRIBUTE = new RegExp(String.raw`(${NAME})\s*=\s*(${QUOTED})`, 'g');
const ENTITY = /&(?:#(\d{1,7}|x[\da-f]{1,6})|(lt|gt|amp|quot|apos));/gi;
const NAMED: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const SCHEMA_ATTRIBUTE = /^(?:xmlns|xsi:|uri$|mc:Ignorable$|style$|o:gfxdata$)/;
const SENTENCE_OR_BLOB = /\S \S+ \S|^[\w+/=]{40}/;

const localName = (name: string) => name.slice(name.indexOf(':') + 1);

function unescaped(text: string): string {
  return text.replace(ENTITY, (entity, digits?: string, name = '') => {
    const code = Number(`0${digits}`);
    return code <= 0x10ffff ? String.fromCodePoint(code) : (NAMED[name] ?? entity);
  });
}

/** Whatever is not a well-formed tag is text, so a broken document loses nothing. */
export function* xmlTokens(xml: string): Generator<XmlToken> {
  const finder = new RegExp(MARKUP);
  for (let at = 0; at < xml.length; at = finder.lastIndex) {
    const found = finder.exec(xml);
    const start = found?.index ?? xml.length;
    if (start > at) yield { kind: 'text', name: '', value: unescaped(xml.slice(at, start)), start: at, end: start };
    if (!found) return;
    const [opening, before, name, value = '', after] = found;
    if (name) {
      const kind = before === '/' ? 'close' : after ? 'empty' : 'open';
      yield { kind, name: localName(name), value, start, end: finder.lastIndex };
    } else {
      const kind = opening === '<!--' ? 'comment' : 'text';
      const closing = xml.indexOf(kind === 'comment' ? '-->' : ']]>', finder.lastIndex);
      const end = closing === -1 ? xml.length : closing;
      yield { kind, name: '', value: xml.slice(finder.lastIndex, end), start, end };
      finder.lastIndex = end + 3;
    }
  }
}

function attributesOf({ value }: XmlToken): [name: string, value: string][] {
  return [...value.matchAll(ATTRIBUTE)].map(([, name = '', quoted = '']) => [name, unescaped(quoted.slice(1, -1))]);
}

export function attribute(element: XmlToken, name: string): string | undefined {
  return attributesOf(element).find(([written]) => localName(written) === name)?.[1];
}

/** The attributes that hold words or an encoded blob, such as a picture's description. */
export function wordyAttributes(element: XmlToken): string[] {
  if (element.value.length < 20) return [];
  return attributesOf(element)
    .filter(([name, value]) => !SCHEMA_ATTRIBUTE.test(name) && SENTENCE_OR_BLOB.test(value.slice(0, 200)))
    .map(([, value]) => value);
}

/** Each value of a record such as XMP, without the markup. */
export function* xmlValues(xml: string): Generator<string> {
  for (const token of xmlTokens(xml)) {
    if (token.name) yield* wordyAttributes(token);
    else if (token.value.trim()) yield token.value.trim();
  }
}
