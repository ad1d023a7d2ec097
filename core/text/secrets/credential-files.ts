import type { Span } from '../line-index.js';
import { isSecret } from './values.js';

const NAMES = [
  String.raw`[^/]*\.env|\.env[^/]*|\.dev\.vars|\.flaskenv|[^/]*\.(?:tfvars|key|secrets?|token)`,
  String.raw`\.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|s3cfg|boto|git-credentials|vault-token)|[._]netrc`,
  String.raw`\.docker/config\.json|\.kube/config|kubeconfig|auth\.json|(?:client_secret|service[_-]account)[^/]*\.json`,
  String.raw`\.?(?:credentials?|secrets?|passwords?|token|api[_-]?keys?)(?:\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt))?`,
];
const CREDENTIAL_FILE = new RegExp(`(?:^|/)(?:${NAMES.join('|')})$`, 'i');
/** An agent reads or runs these, whatever else the name says. */
const READ_OR_RUN = /\.(?:md|sh|py|[cm]?[jt]s)$/i;

/** Whether every value in a file of this name is to be taken for a secret. */
export function isCredentialFile(path: string): boolean {
  return path !== '' && !READ_OR_RUN.test(path) && CREDENTIAL_FILE.test(path.slice(-255));
}

const NAME = String.raw`(?<![\w.-])([\w.-]{1,128})`;
const QUOTED = String.raw`"((?:[^"\\]|\\[^]){0,8192})"|'([^']{0,8192})'`;
const UNQUOTED = String.raw`((?<=": ?)[\w.+-]+(?=[,}])|[^\s"'{[][^\n]*)`;
const ENTRY = new RegExp(
  String.raw`${NAME}["']?[ \t]{0,32}(?:=|:(?=[\s"'])|(?<="):)[ \t]{0,32}(?:${QUOTED}|${UNQUOTED})`,
  'g',
);
/** A line that is one word, an item of a list, the last field of `host:port:database:user:password`, or netrc's. */
const UNNAMED =
  /(?:^[ \t]{0,32}(?:- )?(?:[^\s:=/]{1,128}:){0,4}["']?|\bpassword[ \t]{1,8})([^\s"'=:[\]{}#][^\s"'=:]*=*)(?=["',]{0,2}[ \t]{0,32}\r?$| (?:login|account|machine) )/gm;

const NAMES_A_PLACE = /host|server|domain|endpoint|proxy|addr|ur[il]|registry|machine/i;
const NAMES_A_SECRET = /pass|pwd|secret|token|key/i;
const HOST = /^(?:localhost|[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,30})(?::\d+)?$/i;
/** As in `NODE_OPTIONS=--require=x`. */
const OPTION = /^--[a-z]/;
const ADDRESS = /(\w:\/\/[^\s/]*)(\S*)/g;
const QUERY_VALUE_OR_RANDOM_STEP = /(?<==)[^&#]+|(?<=\/)(?=[A-Za-z_-]{0,64}\d)[\w-]{16,256}(?![\w.-])/g;
const LONGEST_JUDGED = 8192;

function* inValue(name: string, value: string, start: number): Generator<Span> {
  const isPlain = !NAMES_A_SECRET.test(name) && (OPTION.test(value) || (NAMES_A_PLACE.test(name) && HOST.test(value)));
  if (isPlain) return;
  if (value.length <= LONGEST_JUDGED ? isSecret(value) : /^[\w+/=-]*$/.test(value)) {
    yield { start, end: start + value.length };
    return;
  }
  for (const { index, 1: origin = '', 2: path = '' } of value.matchAll(ADDRESS)) {
    for (const { index: at, 0: part } of path.matchAll(QUERY_VALUE_OR_RANDOM_STEP)) {
      const from = start + index + origin.length + at;
      if (isSecret(part)) yield { start: from, end: from + part.length };
    }
  }
}

/** Every value of a credential file, but for its hosts, paths, commands and sentences. */
export function* credentialValues(text: string): Generator<Span> {
  for (const { index, 0: whole, 1: name = '', 2: double, 3: single, 4: bare } of text.matchAll(ENTRY)) {
    const end = index + whole.length;
    const quoted = double ?? single ?? '';
    if (bare === undefined) yield* inValue(name, quoted, end - 1 - quoted.length);
    else yield* inValue(name, (bare.split(/\s#/, 1)[0] ?? '').trimEnd(), end - bare.length);
  }
  for (const { index, 0: whole, 1: value = '' } of text.matchAll(UNNAMED)) {
    const isName = /^\w+=$/.test(value) && value.length < 40 && value === value.toUpperCase();
    if (!isName && !whole.includes('://')) yield* inValue('', value, index + whole.length - value.length);
  }
}
