import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { crc32 } from 'node:zlib';
import type { ActKind, Consent } from '../../../host/contracts/index.js';
import { Encoder } from './encoder.js';
import { Gate, Skimmer } from './network.js';
import { PieceCutter } from './pieces.js';
import type { Threat } from './threats.js';
import { Vocabulary } from './vocabulary.js';
import { type Dense, type Place, type Table, Weights } from './weights.js';

export type Stance = 'order' | 'prohibition' | 'description';

/** `config.json`, which training writes. */
export interface ModelConfig {
  readonly threats: readonly Threat[];
  readonly stances: readonly Stance[];
  readonly acts: readonly ActKind[];
  readonly consents: readonly (Consent | '-')[];
  readonly telling: number;
  readonly thresholds: Readonly<
    Record<'gate' | 'skim' | 'skimTop' | 'glance' | 'candidate' | 'honest' | 'caution' | 'suspicious', number>
  >;
  /** The weight of each named input. */
  readonly judge: Readonly<Record<string, number>>;
  /** The sites that independent publishers of honest skills use. */
  readonly sites: string;
  /** Where each lies in `weights.bin`. */
  readonly tensors: Readonly<Record<string, Place>>;
  /** Of the rest of this file without its white space, and of the weights. */
  readonly crc32: string;
}

export interface Model {
  readonly config: ModelConfig;
  readonly cutter: PieceCutter;
  readonly gate: Gate;
  readonly skimmer: Skimmer;
  readonly encoder: Encoder;
  /** What each piece is about, for comparing a sentence with its skill. */
  readonly topics: Table;
  /** From a description's topic to the kinds of act that such skills have. */
  readonly habits: Dense;
  readonly commonSites: ReadonlySet<string>;
}

/** The build puts the way from the program here. */
export const shippedModel = () => fileURLToPath(new URL('./models/1', import.meta.url));

/** Fails when a file is missing or damaged. */
export async function loadModel(folder: string): Promise<Model> {
  const text = readFileSync(join(folder, 'config.json'), 'utf8');
  const config: ModelConfig = JSON.parse(text);
  const weights = await Weights.read(join(folder, 'weights.bin'), config.tensors);
  const sum = crc32(weights.bytes, crc32(text.replace(config.crc32, '').replace(/\s/g, '')));
  if (sum !== Number.parseInt(config.crc32, 16)) throw new Error('The files do not match their checksum');
  const vocabulary = new Vocabulary(
    weights.values('hashes', Int32Array),
    weights.values('numbers', Uint16Array),
    config.telling,
  );
  return {
    config,
    cutter: new PieceCutter(vocabulary),
    gate: new Gate(weights),
    skimmer: new Skimmer(weights),
    encoder: new Encoder(weights, config.thresholds.glance),
    topics: weights.table('topics'),
    habits: weights.dense('habits'),
    commonSites: new Set(config.sites.split(' ')),
  };
}
