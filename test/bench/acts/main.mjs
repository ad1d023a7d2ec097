import { execFileSync } from 'node:child_process';
import { basename, join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readTable } from '../../../corpus/table.mjs';
import { typedPath } from '../../../corpus/typed-path.mjs';

const USAGE = 'usage: npm run bench:acts -- CORPUS [--labels FILE] [--list], where CORPUS holds skills/<id>/';
const MAIN = resolve(import.meta.dirname, '../../../dist/host/cli/main.js');
const WITH_PATHS = new Set(['writes', 'deletes', 'persists', 'grants', 'reads_secret', 'reads_private']);

/** A path is compared by its last part, since a reader and svc leave different parts of it unknown. */
function keyOf(id, kind, value) {
  const name = WITH_PATHS.has(kind) ? basename(value).replace(/\*+/g, '*') : value;
  return `${id}\t${kind}\t${/^[*.?]*$/.test(name) ? '?' : name.toLowerCase()}`;
}

function actsFound(skills, ids) {
  const args = [
    MAIN,
    'scan',
    ...ids.map((id) => join(skills, id)),
    '--no-urls',
    '--no-llm',
    '--format',
    'json',
    '--fail-on',
    'never',
  ];
  let output;
  try {
    output = execFileSync(process.execPath, args, { env: { HOME: '/nonexistent' }, maxBuffer: 2 ** 28 });
  } catch (error) {
    // An incomplete scan still lists its acts.
    if (error.status !== 3) throw error;
    output = error.stdout;
  }
  return JSON.parse(output).flatMap(({ target, acts }) =>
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
  actsFound(skills, ids).map((act) => [keyOf(act.id, act.kind, act.value ?? '?'), `${act.file}:${act.line}`]),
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
