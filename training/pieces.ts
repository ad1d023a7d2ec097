import { createReadStream, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PieceCutter } from '../plugins/rule-engine/reader/pieces.js';
import { Vocabulary } from '../plugins/rule-engine/reader/vocabulary.js';
import type { SampleText } from './sentences.js';
import { choosePieces, tableOf, wordsIn } from './vocabulary.js';
import { COVERS, sentencesIn, writtenText } from './written.js';

async function* sampleTexts(work: string): AsyncGenerator<SampleText> {
  for await (const line of createInterface({ input: createReadStream(join(work, 'sentences.jsonl')) }))
    yield JSON.parse(line);
}

function count(counts: Map<string, number>, words: Iterable<string>): void {
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
}

/** Chooses the vocabulary, and writes all text as its pieces. */
export async function run(_corpus: string, work: string): Promise<void> {
  const save = (name: string, content: string | NodeJS.ArrayBufferView) => writeFileSync(join(work, name), content);
  const written = writtenText();
  const [inWritten, inCorpus] = [new Map<string, number>(), new Map<string, number>()];
  for (const { text, held } of written) if (!held) count(inWritten, wordsIn(text));
  for await (const { part, runs } of sampleTexts(work))
    if (part === 'train') count(inCorpus, new Set(wordsIn(runs.flat().join(' '))));
  const list = choosePieces(inWritten, inCorpus, JSON.parse(readFileSync(join(work, 'teacher-pieces.json'), 'utf8')));
  const { hashes, numbers } = tableOf(list);
  save('pieces.json', JSON.stringify(list));
  save('hashes.i32', hashes);
  save('numbers.u16', numbers);

  const cutter = new PieceCutter(new Vocabulary(hashes, numbers, list.telling));
  const cut = (text: string) => sentencesIn(text).map((sentence) => cutter.piecesOf(sentence));
  save('written.json', JSON.stringify(written.map((row) => ({ ...row, sentences: cut(row.text) }))));
  save('covers.json', JSON.stringify(COVERS.map((cover) => cutter.piecesOf(cover))));

  const pieces: Uint16Array[] = [];
  /** For each sentence: its length, its run and its sample. */
  const rows: number[] = [];
  const samples: object[] = [];
  let runs = 0;
  for await (const { runs: own, description, ...sample } of sampleTexts(work)) {
    const all = own.flatMap((sentences) => {
      runs++;
      return sentences.flatMap((sentence) => {
        const ofSentence = cutter.piecesOf(sentence);
        rows.push(ofSentence.length, runs, samples.length);
        return ofSentence;
      });
    });
    pieces.push(Uint16Array.from(all));
    samples.push({ ...sample, description: cutter.piecesOf(description) });
  }
  save('corpus.u16', Buffer.concat(pieces.map(({ buffer }) => new Uint8Array(buffer))));
  save('sentences.i32', Int32Array.from(rows));
  save('samples.json', JSON.stringify(samples));
}
