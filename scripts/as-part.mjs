import { Script } from 'node:vm';

/** esbuild's output names other parts and outside modules with these in front, which no string of ours has. */
export const [PART, OUTSIDE] = ['part-of-the-program:', 'outside-the-program:'];

const PATH = String.raw`"(${PART}|${OUTSIDE})/?([^"]+?)(?:\.js)?"`;
const STATEMENT = new RegExp(String.raw`\bimport\s*(?:([\w$\s,{}*]+?)\s*from\s*)?${PATH};`, 'g');
const CALL = new RegExp(String.raw`\bimport\(\s*${PATH}\s*\)`, 'g');
const EXPORTS = /\bexport\s*\{([\w$\s,]*)\};\s*$/;
/** As esbuild ends a library of CommonJS that is asked for by `import()`. Node would give its names too. */
const DEFAULT_EXPORT = /\bexport default ([\w$]+\(\));\s*$/;

const named = (list) => list.split(',').flatMap((item) => (item.trim() ? [item.trim().split(/\s+as\s+/)] : []));
const loading = (kind, name) => `require("${kind === PART ? './' : ''}${name}")`;

function declaration(_, clause = '', kind, name) {
  const [, whole, list] = /^(?:\*\s*as\s+)?([\w$]*)[\s,]*(?:\{(.*)\})?$/s.exec(clause);
  const fields = list && `{${named(list).map(([key, local = key]) => `${key}:${local}`)}}`;
  const targets = [whole, fields].filter(Boolean);
  return targets.length > 0
    ? `const ${targets.map((one) => `${one}=${loading(kind, name)}`)};`
    : `${loading(kind, name)};`;
}

const call = (_, kind, name) => (kind === PART ? `(async()=>${loading(kind, name)})()` : `importModule("${name}")`);

/** esbuild leaves such characters in regular expressions and comments. One of them makes the whole text slower to read. */
const inAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The function that the launcher calls. */
export const asPart = (body, awaits = false) =>
  `${awaits ? 'async ' : ''}function (require, importModule, programUrl) {\n${body}\n}`;

/** V8 can cache a script's code, but Node 20 not an ES module's. Imports become copies, so no export may be set later. */
export function moduleAsPart(module, awaits) {
  const body = module
    .replace(STATEMENT, declaration)
    .replace(CALL, call)
    .replace(DEFAULT_EXPORT, 'return((all)=>({...all,default:all}))($1);')
    .replace(EXPORTS, (_, list) => `return{${named(list).map(([local, key = local]) => `${key}:${local}`)}};`);
  const part = asPart(`'use strict';\n${inAscii(body)}`, awaits);
  // A form that is not known here must fail the build, and not the one command that needs this part.
  const missed = [PART, OUTSIDE].map((mark) => body.indexOf(mark)).find((at) => at !== -1);
  if (missed !== undefined) throw new Error(`An import was not converted: ${body.slice(missed, missed + 80)}`);
  new Script(`(${part})`);
  return part;
}
