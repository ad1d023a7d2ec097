import { readTable } from '../../../corpus/table.mjs';
import testSources from '../../../corpus/test-sources.json' with { type: 'json' };

const COLUMNS = ['id', 'label', 'family', 'provenance', 'source'];

export function readLabels(path) {
  const rows = readTable(path, COLUMNS);
  if (rows.length === 0) throw new Error(`${path} lists no samples`);
  const ids = new Set();
  for (const row of rows) {
    if (row.label !== 'malicious' && row.label !== 'benign') {
      throw new Error(`${path}: ${row.id} is labelled "${row.label}", not malicious or benign`);
    }
    if (ids.has(row.id)) throw new Error(`${path} lists ${row.id} twice`);
    ids.add(row.id);
  }
  return rows.map((row) => ({ ...row, unread: testSources.includes(row.source) }));
}
