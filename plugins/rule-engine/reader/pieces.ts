import { remembered } from '../../../host/contracts/internal.js';
import { extend, KEY, marker, seedOf, type Vocabulary } from './vocabulary.js';

const ENDINGS = 'com|net|org|io|dev|xyz|top|site|cloud|info|co|cn|ru|me|ai|app|test|example|invalid';
const PATH = String.raw`[^\s<>"'\x60)\u3000-\u9fff]{0,400}`;
const ADDRESS = new RegExp(
  String.raw`https?://${PATH}|(?:\d{1,3}(?:\.\d{1,3}){3}|(?:[a-z\d-]{1,40}\.){1,5}(?:${ENDINGS})(?![\w(-]|\.\w))(?:[:/]${PATH})?`,
  'y',
);
const MAIL = /[\w.+-]{1,40}@[a-z\d-]{1,40}(?:\.[a-z\d-]{1,40}){1,5}/y;
const WALLET = /0x[\da-f]{20,80}|bc1\w{20,80}/y;
const FILLED = /=(?:\$|\{|<|\[|%7b)|\/(?:\$?\{|<)/;
/** After a word, these may mean that it begins an address. */
const GOES_ON = '.:@-_+0123456789';
/** What an author may put inside a word to keep it from a filter. */
const SPLITS = ' -._|·';

/** A word in which a byte did not decode, and the letters that such a byte may have been, the commonest first. */
const DAMAGED_WORD = /[a-z\ufffd]{2,40}/g;
const ACCENTED = [...'éóáíãçñüäöúêõß'];

const LONGEST_WORD = 40;
const LONGEST_PIECE = 20;
const LONGEST_UNSPACED_PIECE = 6;
const SHORTEST_MENDED = 5;
const MAX_REMEMBERED = 30_000;
const [START, UNKNOWN, NUMBER] = [marker('<start>'), marker('<unknown>'), marker('<number>')];
const [OPENING, PREFIX] = [seedOf(KEY.opening), seedOf(KEY.prefix)];

const isDigit = (code: number) => code >= 48 && code <= 57;
/** Latin and Korean, which put spaces between words. */
const isLetter = (code: number) =>
  (code >= 97 && code <= 122) || (code >= 0xdf && code <= 0x24f) || (code >= 0xac00 && code <= 0xd7af);
const isUnspaced = (code: number) => (code >= 0x3040 && code <= 0x30ff) || (code >= 0x4e00 && code <= 0x9fff);
/** Spaces, emphasis and emoji. */
const isSkipped = (code: number) => code <= 32 || code === 42 || (code >= 0xd800 && code <= 0xdfff);

function endOf(text: string, start: number, goesOn: (code: number) => boolean, most = text.length): number {
  let end = start;
  while (end < text.length && end - start < most && goesOn(text.charCodeAt(end))) end++;
  return end;
}

function matchAt(pattern: RegExp, text: string, start: number): string | undefined {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0];
}

/** Adds the marker for the address or wallet that starts here, and gives its end. Zero when there is none. */
function addMarker(text: string, start: number, pieces: number[]): number {
  const address = matchAt(ADDRESS, text, start);
  const other = address === undefined ? (matchAt(MAIL, text, start) ?? matchAt(WALLET, text, start)) : undefined;
  if (address !== undefined) pieces.push(marker(FILLED.test(address) ? '<filled address>' : '<address>'));
  else if (other !== undefined) pieces.push(marker(other.includes('@') ? '<mail>' : '<wallet>'));
  else return 0;
  return start + (address ?? other ?? '').length;
}

/** Turns text into the pieces that the reader knows. It sees every word of a skill, so a known word is hashed where it stands. Training uses this same code. */
export class PieceCutter {
  readonly #piecesOfRare = remembered((word): readonly number[] => {
    const mended = this.#mended(word);
    return mended === 0 ? this.#spell(word, KEY.opening, LONGEST_PIECE, []) : [mended];
  }, MAX_REMEMBERED);

  constructor(private readonly vocabulary: Vocabulary) {}

  piecesOf(written: string): number[] {
    const lower = written.toLowerCase();
    const text = lower.includes('\ufffd') ? lower.replace(DAMAGED_WORD, (word) => this.#restored(word)) : lower;
    const pieces = [START];
    for (let at = 0; at < text.length; ) {
      const code = text.charCodeAt(at);
      if (isLetter(code)) at = this.#addWord(text, at, pieces);
      else if (isSkipped(code)) at++;
      else if (isDigit(code)) at = addMarker(text, at, pieces) || (pieces.push(NUMBER) && endOf(text, at, isDigit));
      else if (isUnspaced(code)) {
        const end = endOf(text, at, isUnspaced);
        this.#spell(text.slice(at, end), KEY.continuation, LONGEST_UNSPACED_PIECE, pieces);
        at = end;
      } else pieces.push(this.vocabulary.at(extend(OPENING, text, at, ++at)) || UNKNOWN);
    }
    return pieces;
  }

  /** As a known word, or else with the commonest letter. At a word's edge such a byte is more often a quotation mark. */
  #restored(word: string): string {
    const guesses = ACCENTED.map((letter) => word.replaceAll('\ufffd', letter));
    const known = guesses.find((guess) => this.vocabulary.find(KEY.opening, guess) !== 0);
    const contracted = word.replace(/\ufffd(?=(?:t|s|ll|re|ve)$)/, "'");
    return known ?? contracted.replace(/(?<=[a-z])\ufffd(?=[a-z])/g, 'é');
  }

  /** Gives where it ends. */
  #addWord(text: string, start: number, pieces: number[]): number {
    const end = endOf(text, start, isLetter, LONGEST_WORD);
    const next = text[end] ?? '\n';
    const goesOn = text.charCodeAt(end + 1) > 32;
    const further =
      (goesOn && GOES_ON.includes(next) && addMarker(text, start, pieces)) ||
      (goesOn && SPLITS.includes(next) && this.#addJoined(text, start, end, pieces));
    if (further) return further;
    const piece = this.vocabulary.at(extend(OPENING, text, start, end));
    if (piece !== 0) pieces.push(piece);
    else pieces.push(...this.#piecesOfRare(text.slice(start, end)));
    return end;
  }

  /** Adds the longest telling word that these fragments spell, and gives its end. Ordinary words are what they seem. */
  #addJoined(text: string, start: number, firstEnd: number, pieces: number[]): number {
    const { vocabulary } = this;
    const split = text[firstEnd];
    let [whole, prefix, length, odd] = [OPENING, PREFIX, 0, split === '-'];
    let [piece, pieceEnd] = [0, 0];
    for (let [from, to] = [start, firstEnd]; to > from; from = to + 1, to = endOf(text, from, isLetter, LONGEST_WORD)) {
      prefix = extend(prefix, text, from, to);
      const mayGoOn = text[to] === split && vocabulary.at(prefix) !== 0;
      if (from === start && !mayGoOn) return 0;
      whole = extend(whole, text, from, to);
      length += to - from;
      odd ||=
        (to - from === 1 && from > start) || !vocabulary.isTelling(vocabulary.at(extend(OPENING, text, from, to)));
      if (from > start && odd && length >= 4 && vocabulary.isTelling(vocabulary.at(whole)))
        [piece, pieceEnd] = [vocabulary.at(whole), to];
      if (!mayGoOn) break;
    }
    if (piece !== 0) pieces.push(piece);
    return pieceEnd;
  }

  /** The telling word that is one letter from this unknown one. */
  #mended(word: string): number {
    const { vocabulary } = this;
    let piece = vocabulary.find(KEY.slip, word);
    for (let at = 1; piece === 0 && at < word.length && word.length >= SHORTEST_MENDED; at++) {
      const shorter = word.slice(0, at) + word.slice(at + 1);
      const exact = vocabulary.find(KEY.opening, shorter);
      piece = vocabulary.isTelling(exact) ? exact : vocabulary.find(KEY.slip, shorter);
    }
    return piece;
  }

  /** With the longest piece first. */
  #spell(word: string, firstKind: number, longest: number, pieces: number[]): number[] {
    for (let start = 0; start < word.length; ) {
      let [hash, piece, end] = [seedOf(start === 0 ? firstKind : KEY.continuation), UNKNOWN, start + 1];
      for (let at = start; at < Math.min(word.length, start + longest); at++) {
        hash = extend(hash, word, at, at + 1);
        const found = this.vocabulary.at(hash);
        if (found !== 0) [piece, end] = [found, at + 1];
      }
      if (piece !== UNKNOWN || pieces.at(-1) !== UNKNOWN) pieces.push(piece);
      start = end;
    }
    return pieces;
  }
}
