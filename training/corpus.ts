import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { Catalog } from '../core/setup/catalog.js';
import { discover } from '../core/skill/discover.js';
import { DEFAULT_LIMITS } from '../core/skill/limits.js';
import type { Skill } from '../core/skill/skill.js';
import testSources from '../corpus/test-sources.json' with { type: 'json' };
import sources from './sources.json' with { type: 'json' };

/** `train` and `calibrate` are honest skills. Attacks are never trained on, so every figure on them leaves their source out. */
export type Part = 'train' | 'calibrate' | 'attack';

export interface Sample {
  readonly id: string;
  readonly source: string;
  readonly family: string;
  readonly part: Part;
}

export function readTable<Column extends string>(path: string): Record<Column, string>[] {
  return parse(readFileSync(path), { delimiter: '\t', columns: true, quote: false, bom: true, skip_empty_lines: true });
}

function partOf({ id, label, source }: Record<'id' | 'label' | 'source', string>): Part {
  if (label === 'malicious') return 'attack';
  // A registry is thousands of publishers, so half of it can be set aside.
  const half = sources.halved.includes(source) && Number.parseInt(id.slice(0, 4), 16) % 2 === 0;
  return half || sources.calibration.includes(source) ? 'calibrate' : 'train';
}

/** Without the test sources, whose files are never opened. */
export function samplesOf(corpus: string): Sample[] {
  return readTable<'id' | 'label' | 'family' | 'source'>(join(corpus, 'labels.tsv'))
    .filter(({ source }) => !testSources.includes(source))
    .map((row) => ({ id: row.id, source: row.source, family: row.family, part: partOf(row) }));
}

export async function skillsOf(corpus: string, { id }: Sample): Promise<Skill[]> {
  const { sources: found } = await discover([join(corpus, 'skills', id)], {
    catalog: new Catalog(new Map()),
    limits: DEFAULT_LIMITS,
    exclude: [],
    stdin: () => process.stdin,
  });
  const loaded = await Promise.allSettled(found.map((source) => source.load()));
  return loaded.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
}
