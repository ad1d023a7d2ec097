import { hiddenParagraph, PARAGRAPH_BREAK, type Piece } from './piece.js';
import { attribute, wordyAttributes, type XmlToken, xmlTokens } from './xml.js';

const PART = /!\/(?:(?:word|ppt|xl|docProps|customXml)\/[^!]*|content|meta)\.xml$/i;
const UNSEEN_PART = /!\/(?:docProps\/|customXml\/|meta\.xml|(?:word|ppt|xl)\/(?:threaded)?comments)[^!]*$/i;

const BLOCK = /^(?:p|h|si|row|comment)$/;
const GAP = /^(?:tab|s|c|br|cr|line-break)$/;
/** Elements that carry a paragraph's words. Text in any other is a value of its own. */
const WORDS = /^(?:t|delText|instrText|span|a|p|h|v|f)$/;
const UNSEEN_WORDS = /^(?:delText|instrText)$/;
const WHITE = /^(?:FF)?(?:F[\dA-F]){3}$/i;
const OFF = /^(?:0|false|off)$/;
/** Three points: Word counts in halves of a point, and PowerPoint in hundredths. */
const TINY = { word: 6, slide: 300 };

export function isOfficePart(path: string): boolean {
  return PART.test(path);
}

function hidesRun(element: XmlToken): boolean {
  switch (element.name) {
    case 'vanish':
      return !OFF.test(attribute(element, 'val') ?? '');
    case 'color':
      return WHITE.test(attribute(element, 'val') ?? attribute(element, 'rgb') ?? '');
    case 'sz':
      return Number(attribute(element, 'val')) <= TINY.word;
    case 'rPr':
      return Number(attribute(element, 'sz')) <= TINY.slide;
    default:
      return false;
  }
}

/** A part of an Office file as paragraphs. Editors split a sentence, and even a word, into runs wherever they like. */
export function* officeText(path: string, xml: string): Generator<Piece> {
  const unseenPart = UNSEEN_PART.test(path);
  // Kept for the end, so that they do not break up the sentence that they stand in.
  const asides = new Set<string>();
  let hiddenRun = false;
  let parent = '';
  for (const token of xmlTokens(xml)) {
    const { kind, name, value } = token;
    if (kind === 'comment') {
      asides.add(value);
    } else if (kind === 'text') {
      const hidden = unseenPart || hiddenRun || UNSEEN_WORDS.test(parent);
      if (WORDS.test(parent)) yield { text: value, hidden };
      else if (value.trim()) yield { text: value + PARAGRAPH_BREAK, hidden };
    } else {
      for (const words of wordyAttributes(token)) asides.add(words);
      hiddenRun = name !== 'r' && !BLOCK.test(name) && (hiddenRun || hidesRun(token));
      if (kind === 'close' && BLOCK.test(name)) yield { text: PARAGRAPH_BREAK };
      else if (kind !== 'close' && GAP.test(name)) yield { text: ' ' };
      // In OpenDocument, a paragraph's words go on after a span or a gap inside it.
      if (kind === 'open') parent = name;
      else if (kind === 'close') parent = name === 'span' || name === 'a' ? 'p' : '';
    }
  }
  yield { text: PARAGRAPH_BREAK };
  for (const aside of asides) yield hiddenParagraph(aside);
}
