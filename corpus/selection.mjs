import picomatch from 'picomatch';
import { folderNameOf } from './clone.mjs';

const ENTRY = 'SKILL.md';
const IN_JSON = 'json:';
/** Beside a fixture, these say what a scanner should find in it. */
const ANSWERS = ['_expected.json', 'expected.yaml'];

/** For each of these folders, its files at any depth, as `[name, blob]`. */
function contentsOf(folders, files) {
  const contents = new Map(folders.map((folder) => [folder, []]));
  for (const [path, blob] of files) {
    contents.get('')?.push([path, blob]);
    for (const { index } of path.matchAll(/\//g))
      contents.get(path.slice(0, index))?.push([path.slice(index + 1), blob]);
  }
  return contents;
}

function namedFiles({ path, only }, files, contents) {
  if (files.has(path)) return [[ENTRY, files.get(path)]];
  const inside = contents.get(path);
  const entry = inside.find(([name]) => name === ENTRY) ?? inside.find(([name]) => /^skill\.md$/i.test(name));
  return inside
    .map((file) => (file === entry ? [ENTRY, file[1]] : file))
    .filter(([name]) => (only ? only.split('|').includes(name) : !ANSWERS.includes(name)));
}

/** The string at `a.0.b` in a JSON document. */
function stringAt(keys, bytes) {
  const value = keys.split('.').reduce((parent, key) => parent?.[key], JSON.parse(bytes.toString()));
  if (typeof value !== 'string') throw new Error(`it has no string at ${keys}`);
  return value;
}

/** The files that rows of skills.tsv stand for, each with its row, its place in the output and how its blob is read. */
export function skillFiles(rows, files) {
  const contents = contentsOf(
    rows.map(({ path }) => path),
    files,
  );
  return rows.flatMap((row) => {
    const read = row.only.startsWith(IN_JSON) ? (bytes) => stringAt(row.only.slice(IN_JSON.length), bytes) : undefined;
    return namedFiles(row, files, contents).map(([name, blob]) => ({
      row,
      place: `skills/${row.id}/${name}`,
      blob,
      read,
    }));
  });
}

/** The same for rows of text.tsv, whose files keep their paths. */
export function textFiles(rows, files) {
  return rows.flatMap((row) => {
    const wanted = picomatch(row.files.split('|'), { dot: true });
    return [...files]
      .filter(([path]) => wanted(path))
      .map(([path, blob]) => ({ row, place: `text/${folderNameOf(row.source)}/${path}`, blob }));
  });
}
