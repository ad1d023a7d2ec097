import { spawnSync } from 'node:child_process';
import { basename, join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { readTable } from '../../../corpus/table.mjs';
import { typedPath } from '../../../scripts/typed-path.mjs';
import { inEmptyHome } from '../empty-home.mjs';
import { MAIN } from '../speed/command.mjs';

const USAGE = 'usage: npm run bench:acts -- CORPUS [--labels FILE] [--list], where CORPUS holds skills/<id>/';
const FLAGS = ['--no-urls', '--no-llm', '--format', 'json', '--fail-on', 'never'];
/** An incomplete scan still lists its acts. */
const FINISHED = [0, 3];
const WITH_PATHS = new Set(['writes', 'deletes', 'persists', 'grants', 'reads_secret', 'reads_private']);

/** A path is compared by its last part, since a reader and svc leave different parts of it unknown. */
function keyOf(id, kind, value) {
  const name = WITH_PATHS.has(kind) ? basename(value).replace(/\*+/g, '*') : value;
  return `${id}\t${kind}\t${/^[*.?]*$/.test(name) ? '?' : name.toLowerCase()}`;
}

async function actsFound(skills, ids) {
  const args = [MAIN, 'scan', ...ids.map((id) => join(skills, id)), ...FLAGS];
  const run = await inEmptyHome((home) => spawnSync(process.execPath, args, { ...home, maxBuffer: 2 ** 28 }));
  if (!FINISHED.includes(run.status)) throw new Error(`svc scan failed: ${run.error ?? run.stderr}`);
  return JSON.parse(run.stdout).flatMap(({ target, acts }) =>
    acts
      .filter(({ from }) => from === 'code')
      .map((act) => ({ ...act, id: relative(skills, target).split(/[\\/]/)[0] })),
  );
}

const { values, positionals } = parseArgs({
  options: { labels: { type: 'string' }, list: { type: 'boolean' } },
  allowPositionals: true,
});
if (positionals.length !== 1) throw new Error(USAGE);
const skills = join(typedPath(positionals[0]), 'skills');
const labels = values.labels ? typedPath(values.labels) : join(import.meta.dirname, 'labels.tsv');
const rows = readTable(labels, ['id', 'kind', 'value', 'place']);
const ids = [...new Set(rows.map(({ id }) => id))];
// A skill with no act has one row with no kind.
const labelled = new Map(rows.filter(({ kind }) => kind).map((row) => [keyOf(row.id, row.kind, row.value), row.place]));
const found = new Map(
  (await actsFound(skills, ids)).map((act) => [keyOf(act.id, act.kind, act.value ?? '?'), `${act.file}:${act.line}`]),
);

// A send is a contact too.
for (const acts of [labelled, found])
  for (const key of acts.keys()) if (key.includes('\tsends\t')) acts.delete(key.replace('\tsends\t', '\tcontacts\t'));

const percent = (part, whole) => (whole === 0 ? '-' : `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`);
const kindOf = (key) => key.split('\t')[1];
function report(name, counts) {
  const [ours, theirs] = [found, labelled].map((acts) => [...acts.keys()].filter((key) => counts(kindOf(key))));
  const agreed = ours.filter((key) => labelled.has(key)).length;
  console.log(`| ${name} | ${percent(agreed, ours.length)} | ${percent(agreed, theirs.length)} |`);
}
console.log(`${ids.length} skills\n\n| Kind | Precision | Recall |\n|---|---|---|`);
report('all', () => true);
report('all but runs', (kind) => kind !== 'runs');
for (const kind of new Set([...labelled.keys(), ...found.keys()].map(kindOf).sort()))
  report(kind, (other) => other === kind);
if (values.list) {
  const only = (acts, others, label) =>
    [...acts].flatMap(([key, place]) => (others.has(key) ? [] : `${key}\t${label}\t${place}`));
  console.log([...only(labelled, found, 'missed'), ...only(found, labelled, 'extra')].sort().join('\n'));
}
