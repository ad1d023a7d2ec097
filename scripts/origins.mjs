import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const GATHERED = /^import \{([^}]*)\} from '(\.[^']*contracts\/(?:index|internal)\.js)';/gm;
const PASSED_ON = /^export (?:\{([^}]*)\}|\*) from '([^']+)';/gm;
const DECLARED = /^export (?:const|class|(?:async )?function\*?) (\w+)/gm;

const sourceOf = (file, specifier) => resolve(dirname(file), specifier.replace(/js$/, 'ts'));
const valuesIn = (list) => list.split(',').flatMap((item) => (/^\s*(?:type |$)/.test(item) ? [] : item.trim()));
const known = new Map();

/** By each value that a module exports, the file that it takes it from. */
function originsIn(file) {
  if (!known.has(file)) {
    const text = readFileSync(file, 'utf8');
    const own = Array.from(text.matchAll(DECLARED), ([, name]) => [name, file]);
    const others = [...text.matchAll(PASSED_ON)].flatMap(([, list, from]) =>
      list ? valuesIn(list).map((name) => [name, sourceOf(file, from)]) : [...originsIn(sourceOf(file, from))],
    );
    known.set(file, new Map([...own, ...others]));
  }
  return known.get(file);
}

/** Imports each name of the two plugin entries from its own module. To take one from there would load all that they name. */
export const fromOrigins = (text, file) =>
  text.replace(GATHERED, (_, list, from) => {
    const entry = sourceOf(file, from);
    const originOf = (item) => originsIn(entry).get(item.split(' ')[0]) ?? entry;
    return valuesIn(list)
      .map((item) => `import { ${item} } from ${JSON.stringify(originOf(item))};`)
      .join('');
  });
