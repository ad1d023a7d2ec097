import { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { typedPath } from '../scripts/typed-path.mjs';
import { Clone } from './clone.mjs';
import { skillFiles, textFiles } from './selection.mjs';
import { readTable } from './table.mjs';

const USAGE = 'usage: npm run corpus -- CLONES CORPUS [--lists FOLDER], where CLONES holds Git clones as owner+name';
const PROJECT = dirname(import.meta.dirname);
const LABELS = ['id', 'label', 'family', 'provenance', 'source'];
/** A Git tree can hold such names, though Git itself will not check them out. */
const UNSAFE_PART = /^(?:\.{0,2}|\.git)$/i;

/** A sample's author chose its file names, and they go to a terminal. */
const say = (line) => console.error(line.replace(/\p{C}/gu, '?'));
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** Nothing is there before us and we write no link, so no write can be led elsewhere. */
function createOutput(corpus) {
  let nearest = corpus;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (`${realpathSync(nearest)}${sep}`.startsWith(`${PROJECT}${sep}`)) {
    throw new Error(`${corpus} is inside the project, where no sample may go`);
  }
  mkdirSync(corpus, { recursive: true });
  if (readdirSync(corpus).length > 0) throw new Error(`${corpus} is not empty. Remove it, or name another folder`);
}

function write(corpus, { place, bytes, read = (same) => same }) {
  if (place.split(/[\\/]/).some((part) => UNSAFE_PART.test(part))) throw new Error('its path is not safe');
  if (!bytes) throw new Error('the clone lacks its content');
  const content = read(bytes);
  mkdirSync(dirname(join(corpus, place)), { recursive: true });
  writeFileSync(join(corpus, place), content, { flag: 'wx', mode: 0o644 });
}

/** Why the clone cannot give this commit, and what to do about it. */
function lackOf(clone, { source, commit }) {
  const url = `https://github.com/${source}`;
  if (!clone.gitFolder) return `No clone of ${source}. Run: git clone --bare ${url} ${quoted(clone.folder)}`;
  if (clone.has(commit)) return undefined;
  return `${clone.folder} lacks commit ${commit}. It must be a clone of ${url} with its whole history`;
}

function byCommit(rows) {
  const groups = new Map();
  for (const row of rows) {
    const key = `${row.source} ${row.commit}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return groups.values();
}

/** Gives the rows of which something was written, and says what was not. */
function unpack(clones, corpus, skills, texts) {
  const written = new Set();
  for (const rows of byCommit([...skills, ...texts])) {
    const [{ source, commit }] = rows;
    const clone = new Clone(clones, source);
    const lack = lackOf(clone, rows[0]);
    if (lack) {
      say(lack);
      continue;
    }
    const files = clone.filesAt(commit);
    const [ofText, ofSkills] = [true, false].map((side) => rows.filter((row) => texts.includes(row) === side));
    for (const file of clone.withBytes([...skillFiles(ofSkills, files), ...textFiles(ofText, files)])) {
      try {
        write(corpus, file);
        written.add(file.row);
      } catch (error) {
        // A full disk is no fault of one file's.
        if (error.code === 'ENOSPC') throw error;
        say(`Left out ${file.place}: ${error.message}`);
      }
    }
    for (const { path } of rows.filter((row) => !written.has(row)))
      say(`${source} at ${commit} gave nothing for ${path}`);
  }
  return written;
}

try {
  const { values, positionals } = parseArgs({
    options: { lists: { type: 'string', default: import.meta.dirname } },
    allowPositionals: true,
  });
  if (positionals.length !== 2) throw new Error(USAGE);
  const [clones, corpus, lists] = [...positionals, values.lists].map(typedPath);
  const skills = readTable(join(lists, 'skills.tsv'), [...LABELS, 'commit', 'path', 'only']);
  const texts = readTable(join(lists, 'text.tsv'), ['source', 'commit', 'path', 'files']).filter(
    ({ files }) => files !== '-',
  );
  createOutput(corpus);

  const written = unpack(clones, corpus, skills, texts);
  const [skillsDone, textsDone] = [skills, texts].map((rows) => rows.filter((row) => written.has(row)));
  const lines = [LABELS, ...skillsDone.map((row) => LABELS.map((column) => row[column]))];
  writeFileSync(join(corpus, 'labels.tsv'), lines.map((cells) => `${cells.join('\t')}\n`).join(''));
  console.log(
    `Unpacked ${skillsDone.length} of ${skills.length} skills and ${textsDone.length} of ${texts.length} sources of other text into ${corpus}`,
  );
  if (written.size < skills.length + texts.length) process.exitCode = 1;
} catch (error) {
  say(error.message);
  process.exitCode = 2;
}
