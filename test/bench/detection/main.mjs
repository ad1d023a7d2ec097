import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { typedPath } from '../../../scripts/typed-path.mjs';
import { readLabels } from './labels.mjs';
import { faultsOf, figuresOf } from './report.mjs';
import { AS_SHIPPED, scanSamples, WITHOUT_INDICATORS, withModel } from './scan.mjs';

const USAGE = 'usage: npm run bench:detection -- CORPUS [--model], where CORPUS holds labels.tsv and skills/<id>/';

async function measure(folder, labels, setup) {
  const run = await scanSamples(resolve(folder, 'skills'), setup);
  const samples = labels.map((sample) => ({ ...sample, ...run.worst.get(sample.id) }));
  console.log(`${figuresOf(setup.title, samples, run)}\n`);
  return samples;
}

try {
  const { values, positionals } = parseArgs({
    options: { model: { type: 'boolean' } },
    allowPositionals: true,
  });
  if (positionals.length !== 1) throw new Error(USAGE);
  const model = values.model && withModel(process.env);
  const folder = typedPath(positionals[0]);
  const labels = readLabels(resolve(folder, 'labels.tsv'));
  console.log(
    'Recall is averaged over families, and every rate over sources. The counts in brackets are of samples.\n',
  );
  await measure(folder, labels, AS_SHIPPED);
  if (model) await measure(folder, labels, model);
  // A known indicator would cover up a miss of the rules, so the lists come from the run without them.
  const samples = await measure(folder, labels, WITHOUT_INDICATORS);
  const listed = samples.filter(({ unread }) => !unread);
  console.log(faultsOf('without the test sources, known indicators off', listed));
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
