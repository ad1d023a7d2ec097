import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeCacheOf } from './code-cache.mjs';
import { buildDashboard } from './dashboard.mjs';
import { COMMAND, entryFiles } from './entries.mjs';
import { licencesOf } from './licences.mjs';
import { buildProgram } from './program.mjs';
import { buildSideFiles } from './side-files.mjs';

const PROGRAM = 'dist/program.js';
const CODE_CACHE = 'dist/program.cache';

/** By a rename, so that a command which starts meanwhile never reads half a file. */
function replaceFile(file, content) {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, content, { mode: file === COMMAND.file ? 0o755 : 0o644 });
  renameSync(draft, file);
}

const [{ program, inputs }, entries, dashboard, side] = await Promise.all([
  buildProgram(),
  entryFiles(),
  buildDashboard(),
  buildSideFiles(),
]);
const launcher = readFileSync('scripts/launcher.cjs', 'utf8');
const codeCache = codeCacheOf(program, launcher);

const files = new Map([[PROGRAM, program], ['dist/launcher.cjs', launcher], ...entries, ...dashboard.files]);
for (const [file, code] of side.files) files.set(file, code);
files.set('dist/LICENSES.txt', licencesOf([...inputs, ...side.inputs, ...dashboard.inputs]));
if (codeCache) files.set(CODE_CACHE, codeCache);
for (const [file, content] of files) replaceFile(file, content);

// Cleared afterwards, so that a build which fails leaves the last good one in place.
for (const name of readdirSync('dist', { recursive: true })) {
  const file = `dist/${name.replaceAll('\\', '/')}`;
  if (/\.(c?js|ts|cache)$/.test(file) && !files.has(file)) rmSync(file, { force: true });
}
