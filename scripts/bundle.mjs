import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { buildDashboard } from './dashboard.mjs';
import { COMMAND, entryFiles } from './entries.mjs';
import { licencesOf } from './licences.mjs';
import { buildProgram } from './program.mjs';
import { warmedUp } from './warm-up.mjs';

/** By a rename, so that a command which starts meanwhile never reads half a file. */
function replaceFile(file, content) {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, content, { mode: file === COMMAND.file ? 0o755 : 0o644 });
  renameSync(draft, file);
}

const [parts, entries, dashboard] = await Promise.all([buildProgram(), entryFiles(), buildDashboard()]);
const launcher = readFileSync('scripts/launcher.cjs', 'utf8');
const { program, codeCache } = warmedUp(parts, launcher);

const files = new Map([['dist/program.js', program], ['dist/launcher.cjs', launcher], ...entries, ...dashboard.files]);
if (codeCache) files.set('dist/program.cache', codeCache);
files.set('dist/LICENSES.txt', licencesOf([...parts.flatMap(({ inputs }) => inputs), ...dashboard.inputs]));
for (const [file, content] of files) replaceFile(file, content);

// Cleared afterwards, so that a build which fails leaves the last good one in place.
for (const name of readdirSync('dist', { recursive: true })) {
  const file = `dist/${name.replaceAll('\\', '/')}`;
  if (/\.(c?js|ts|cache)$/.test(file) && !files.has(file)) rmSync(file, { force: true });
}
