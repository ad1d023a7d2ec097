import { contentType } from '../../../skill/content-type.js';
import { bufferOf } from '../../../skill/member.js';
import { decodeBytes } from '../../decode-bytes.js';
import { Budget } from '../budget.js';
import { hiddenParagraph, type Piece } from '../piece.js';
import { fieldText } from '../strings.js';
import { fontsByName } from './fonts.js';
import { type PdfObject, pdfObjects, streamOf } from './objects.js';
import { pageText } from './page-text.js';
import { pdfTokens } from './tokens.js';

export interface PdfAction {
  readonly kind: 'JavaScript' | 'Launch';
  /** The script, or the program with its arguments. */
  readonly text: string;
}

const WITHOUT_WORDS =
  /\/Subtype\s*\/(?:Image|CIDFontType0C|Type1C|OpenType)\b|\/(?:Length1|XRef|ObjStm|FunctionType)\b/;
const ATTACHED = /\/(?:Metadata|EmbeddedFile)\b/;
const DRAWS_TEXT = /\bBT\b/;
const MIN_STRING_LENGTH = 8;

function stringsOf({ syntax }: PdfObject): string[] {
  const strings: string[] = [];
  for (const { kind, value } of syntax.includes('(') || /<[\da-f]/i.test(syntax) ? pdfTokens(syntax) : []) {
    if (kind === 'string' && value.length > 2) strings.push(decodeBytes(Buffer.from(value, 'latin1')));
  }
  return strings;
}

const isWords = (text: string) => text.length >= MIN_STRING_LENGTH && !/[^\t\n\r -\uffff]/.test(text.slice(0, 16));

/**
 * The pages' text, then as hidden text the document's properties, annotations and attachments.
 * @internal The public types do without Node's.
 */
export function* pdfText(bytes: Buffer, budget: Budget): Generator<Piece> {
  if (bytes.includes('/Encrypt')) budget.exhausted = true;
  const objects = pdfObjects(bytes, budget);
  const fonts = fontsByName(objects, budget);
  const asides = new Set(objects.flatMap(stringsOf).filter(isWords));
  for (const object of objects.filter(({ packed, names }) => packed && !WITHOUT_WORDS.test(names))) {
    const stream = streamOf(object, budget);
    const content = stream.toString('latin1');
    const attached = ATTACHED.test(object.names);
    if (!attached && DRAWS_TEXT.test(content)) yield* pageText(content, fonts);
    else if (attached && contentType(stream) !== 'text') budget.exhausted = true;
    else if (attached) for (const text of fieldText(stream)) asides.add(text);
  }
  for (const text of fieldText(bytes.subarray(bytes.lastIndexOf('%%EOF')).subarray('%%EOF'.length))) asides.add(text);
  for (const aside of asides) yield hiddenParagraph(aside);
}

/** What a PDF asks its viewer to run. */
export function pdfActions(bytes: Uint8Array): PdfAction[] {
  const budget = new Budget(bytes.length);
  const objects = pdfObjects(bufferOf(bytes), budget);
  const byId = new Map(objects.map((object) => [object.id, object]));
  return objects.flatMap((object): PdfAction[] => {
    const launches = /\/S\s*\/Launch\b/.test(object.names);
    const [script, id] = /\/JS\s*(?:[(<]|(\d+)\s+\d+\s+R)/.exec(object.names) ?? [];
    if (!launches && !script) return [];
    const apart = byId.get(Number(id));
    const more =
      apart && budget.spend(apart.syntax.length) ? [stringsOf(apart), decodeBytes(streamOf(apart, budget))] : [];
    return [{ kind: launches ? 'Launch' : 'JavaScript', text: [stringsOf(object), ...more].flat().join(' ').trim() }];
  });
}
