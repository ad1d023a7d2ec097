// Copied to dist, where every entry of the package goes through it. Each thread so has one copy of each class.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const PROGRAM = join(__dirname, 'program.js');
/** It is run as code, so it is read only from beside the program, and only the build writes it. */
const CODE_CACHE = join(__dirname, 'program.cache');

const source = readFileSync(PROGRAM, 'latin1');
/** The first line holds the program's digest. V8 refuses another version's cache, but of the source it checks only the length. */
const stamp = Buffer.from(source.slice(0, source.indexOf('\n')));

function codeCache() {
  try {
    const stamped = readFileSync(CODE_CACHE);
    return stamp.equals(stamped.subarray(0, stamp.length)) ? stamped.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

// Stack traces show the name that the cache was made under, so it has no path of the build's in it.
const script = new Script(source, { filename: 'svc-scanner/dist/program.js', cachedData: codeCache() });
/** By specifier, the functions that evaluate an entry and give its exports. */
const entries = new Map();
/** A cached script cannot call `import()` itself. */
const importModule = async (specifier) => (entries.has(specifier) ? entries.get(specifier)() : import(specifier));
script.runInThisContext()(entries, importModule, require, pathToFileURL(PROGRAM).href);

exports.load = (specifier) => entries.get(specifier)();
exports.usesCodeCache = script.cachedDataRejected === false;
/** It holds every function that has run so far. */
exports.makeCodeCache = () => Buffer.concat([stamp, script.createCachedData()]);
