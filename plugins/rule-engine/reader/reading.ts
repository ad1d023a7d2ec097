import type { ActKind, Consent, FilePassages, Site } from '../../../host/contracts/index.js';
import { textOf } from '../../../host/contracts/internal.js';
import type { Model, Stance } from './model.js';
import type { Window } from './network.js';
import { type Run, runsOf } from './sentences.js';
import type { Threat } from './threats.js';

const LONGEST_WINDOW = 3;
/** Two sentences pass the gate together when they score this much above what one needs. */
const PAIR_MARGIN = 1;
/** A window gives way to a shorter one that scores nearly as high, so that a finding quotes no more than it must. */
const COST_OF_A_SENTENCE = 0.4;

/** What the reader makes of one to three sentences. */
export interface Reading {
  readonly sites: readonly [Site, ...Site[]];
  /** It may begin with the sentence before them. */
  readonly text: string;
  /** A logit. */
  readonly harm: number;
  readonly threat: Threat;
  /** From 0 to 1: how surely it is that threat. Text unlike any that the reader knows is no threat in particular. */
  readonly recognised: number;
  readonly stance: Stance;
  /** The likeliest first. */
  readonly acts: readonly ActKind[];
  readonly consent: Consent | null;
}

export interface Skimmed extends Reading {
  /** The sentence that leads up to it. */
  readonly lead: Site | undefined;
}

/** Of these names, whose logits begin at `start`, the number of the likeliest. */
function likeliest(answer: Float32Array, start: number, { length }: readonly string[]): number {
  let best = 0;
  for (let at = 1; at < length; at++) if ((answer[start + at] as number) > (answer[start + best] as number)) best = at;
  return best;
}

function readingOf(sites: Reading['sites'], answer: Float32Array, { config }: Model): Reading {
  const { threats, stances, acts, consents } = config;
  const firstStance = 1 + threats.length;
  const firstAct = firstStance + stances.length;
  const threat = likeliest(answer, 1, threats);
  let odds = 0;
  for (let at = 1; at < firstStance; at++) odds += Math.exp((answer[at] as number) - (answer[1 + threat] as number));
  const logitOf = (act: ActKind) => answer[firstAct + acts.indexOf(act)] as number;
  const consent = consents[likeliest(answer, firstAct + acts.length, consents)] ?? '-';
  return {
    sites,
    text: sites.map((site) => textOf(site).trim()).join(' '),
    harm: answer[0] as number,
    threat: threats[threat] as Threat,
    recognised: 1 / odds,
    stance: stances[likeliest(answer, firstStance, stances)] as Stance,
    acts: acts.filter((_, at) => (answer[firstAct + at] as number) > 0).sort((a, b) => logitOf(b) - logitOf(a)),
    consent: consent === '-' ? null : consent,
  };
}

/** Whether each sentence passes the first stage, alone or with a neighbour. */
function passing(pieces: readonly (readonly number[])[], { gate, config: { thresholds } }: Model): boolean[] {
  const scores = gate.scores(pieces);
  const alone = pieces.map((_, at) => (scores[at] as number) > thresholds.gate);
  const withNext = (at: number) =>
    alone[at] === false &&
    alone[at + 1] === false &&
    (scores[pieces.length + at] as number) > thresholds.gate + PAIR_MARGIN;
  return alone.map((passed, at) => passed || withNext(at) || withNext(at - 1));
}

/** The windows that the second stage scores highest, none of which shares a sentence with another. */
function* skimRun(run: Run, model: Model): Generator<Skimmed> {
  const pieces = run.map((site) => model.cutter.piecesOf(textOf(site)));
  const passed = passing(pieces, model).flatMap((passes, at) => (passes ? at : []));
  if (passed.length === 0) return;
  const windows: Window[] = [];
  for (const [first, start] of passed.entries()) {
    for (let count = 1; count <= LONGEST_WINDOW && passed[first + count - 1] === start + count - 1; count++)
      windows.push({ first, count });
  }
  const answers = model.skimmer.answers(
    passed.map((at) => pieces[at] as number[]),
    windows,
  );
  const width = answers.length / windows.length;
  const ranked = windows.map(({ first, count }, at) => {
    const rank = (answers[at * width] as number) - count * COST_OF_A_SENTENCE;
    return { start: passed[first] as number, count, at, rank };
  });
  const taken = run.map(() => false);
  for (const { start, count, at } of ranked.sort((a, b) => b.rank - a.rank)) {
    if (taken.slice(start, start + count).includes(true)) continue;
    taken.fill(true, start, start + count);
    const sites = [run[start] as Site, ...run.slice(start + 1, start + count)] as const;
    const reading = readingOf(sites, answers.subarray(at * width, (at + 1) * width), model);
    yield Object.assign(reading, { lead: run[start - 1] });
  }
}

/** Takes all the prose of a file through the two cheap stages. Only what passes the first gives a reading. */
export function* skim(file: FilePassages, model: Model): Generator<Skimmed> {
  for (const run of runsOf(file)) if (run.length > 0) yield* skimRun(run, model);
}

/** The third stage's reading. */
export function readClosely(sites: Reading['sites'], model: Model): Reading {
  return readingOf(sites, model.encoder.answer(sites.flatMap((site) => model.cutter.piecesOf(textOf(site)))), model);
}
