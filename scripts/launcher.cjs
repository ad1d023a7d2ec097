// Copied to dist, where every entry of the package goes through it. Each thread so has one copy of each class.
const { openSync, readSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const LONGEST_INDEX = 32_768;

/** Pieces, below a comment that says where each lies. The file stays open, so a later build changes no running process. */
function openPack(name) {
  const file = openSync(`${__dirname}/${name}`);
  const read = (offset, length) => {
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
  };
  const head = read(0, LONGEST_INDEX);
  const start = head.indexOf('\n') + 1;
  const { places, ...index } = JSON.parse(head.toString('latin1', '//'.length, start));
  return { ...index, piece: (at) => (places[at] ? read(start + places[at][0], places[at][1]) : undefined) };
}

const program = openPack('program.js');

/** It is run as code, so it is read only from beside the program, and only the build writes it. */
function openCodeCache() {
  try {
    const cache = openPack('program.cache');
    // V8 refuses another version's cache, but of the source it checks only the length.
    return cache.digest === program.digest ? cache : undefined;
  } catch {
    return undefined;
  }
}

const codeCache = openCodeCache();
const ownUrl = pathToFileURL(`${__dirname}/program.js`).href;
/** By number, the scripts that this thread has read. Each holds parts that are mostly needed together. */
const scripts = new Map();
/** By name, the exports of each part that it has evaluated. */
const parts = new Map();

function part(name) {
  if (parts.has(name)) return parts.get(name);
  const at = program.scriptOf[name];
  if (!scripts.has(at)) {
    // Stack traces show the name that the cache was made under, so it has no path of the build's in it.
    const options = { filename: `svc-scanner/dist/program.js#${at}`, cachedData: codeCache?.piece(at) };
    const script = new Script(program.piece(at).toString(), options);
    scripts.set(at, { script, parts: script.runInThisContext() });
  }
  const exports = scripts.get(at).parts[name](requireModule, importModule, ownUrl);
  parts.set(name, exports);
  return exports;
}

const load = (specifier) => part(specifier.replaceAll('/', '.'));
const requireModule = (specifier) => (specifier.startsWith('./') ? part(specifier.slice(2)) : require(specifier));
/** A cached script cannot call `import()` itself. */
const importModule = async (specifier) =>
  specifier.startsWith('svc-scanner/plugins/') ? load(specifier) : import(specifier);

exports.load = load;
// For the build's warm-up.
exports.scripts = scripts;
exports.parts = parts;
