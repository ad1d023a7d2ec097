import { type LayerInput, lineIndex, type SkillDocument, type TextView } from '../../host/contracts/index.js';
import { MASK, maskInPlace } from './mask.js';

/** A view of a file, or a stretch of one, as it may leave the machine. */
export interface Passage {
  readonly file: string;
  readonly encodings: readonly string[];
  readonly text: string;
  /** The line of the file that holds the text at this offset. */
  lineAt(offset: number): number;
}

const BLOB_START = /^[A-Za-z0-9+/]{12}/;

/** What the agent loads first, then what earlier layers doubt, then the smallest: padding is read last. */
export function readingOrder({ skill, documents, findings }: LayerInput): SkillDocument[] {
  const doubted = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ file }) => file));
  const rank = ({ path }: SkillDocument) => (path === skill.entry ? 0 : doubted.has(path) ? 1 : 2);
  return documents.toSorted((a, b) => rank(a) - rank(b) || a.file.bytes.length - b.file.bytes.length);
}

function passageOf(file: string, view: TextView, text: string): Passage {
  const rowAt = lineIndex(text);
  return {
    file,
    encodings: view.encodings,
    text,
    lineAt(offset) {
      // Masking moves offsets and leaves rows alone.
      let start = 0;
      for (let row = rowAt(offset); row > 1; row--) start = view.text.indexOf('\n', start) + 1;
      return view.lineAt(start);
    },
  };
}

/** The file's own text, then what is encoded in it. Nothing is decoded until it is asked for. */
export function* passagesOf(document: SkillDocument): Generator<Passage> {
  const { path, own } = document;
  const masked = maskInPlace(own.text);
  yield passageOf(path, own, masked);
  for (const view of document.decoded.views) {
    // A Basic credential is masked as it stands, and must not leave decoded either.
    const blob = view.origin === undefined ? null : BLOB_START.exec(own.text.slice(view.origin, view.origin + 12));
    yield passageOf(path, view, blob && !masked.includes(blob[0]) ? MASK : maskInPlace(view.text));
  }
}
