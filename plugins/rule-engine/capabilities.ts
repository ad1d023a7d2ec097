import type { Capabilities } from '../../host/contracts/index.js';
import { leaksOf } from './chains/leaks.js';
import { destinationOf } from './context/destination.js';
import { literal } from './facts/marks.js';
import { storesIn } from './facts/stores.js';
import type { Site } from './passages/passage.js';
import { faithfulBytecode } from './rules/non-text/bytecode.js';
import type { Subject } from './rules/rule.js';

const SHELL_WORDS = new Set(
  'echo printf cd export local set unset read exit return shift true false test source declare readonly trap break continue command alias wait exec eval'.split(
    ' ',
  ),
);
const MAX_EACH = 200;

const distinct = (items: readonly (string | undefined | false)[]) =>
  [...new Set(items.filter((item) => typeof item === 'string'))].slice(0, MAX_EACH);

/** What the skill's code can do, threat or not. */
export function capabilitiesOf(subject: Subject): Capabilities {
  const { trace, files } = subject;
  // In bytecode a docstring cannot be told from a command, so its source speaks for it.
  const copies = faithfulBytecode(subject);
  const counts = ({ site }: { readonly site: Site }) => !copies.has(site.passage.document);
  const sent = new Set(leaksOf(subject).map(({ origin }) => origin));
  const secrets = trace.origins.flatMap((origin) => {
    if (origin.kind === 'variable') return [origin.name];
    if (origin.kind === 'environment' && sent.has(origin)) return ['every environment variable'];
    if (origin.kind === 'store') return [origin.store.name];
    return [];
  });
  const stores = distinct(
    trace
      .facts('read')
      .filter(counts)
      .map(({ path }) => path),
  ).flatMap(storesIn);
  const commands = trace
    .facts('command')
    .filter(counts)
    .filter(
      ({ site }) =>
        site.passage.form !== 'inline' || site.passage.autorun || site.passage.parent?.passage.language !== 'markdown',
    );
  return {
    hosts: distinct(
      distinct(
        trace
          .facts('request')
          .filter(counts)
          .map(({ url }) => url),
      ).map((url) => destinationOf(url)?.host),
    ),
    secrets: distinct([...secrets, ...stores.filter(({ kind }) => kind !== 'personal').map(({ name }) => name)]),
    programs: distinct(
      commands.map(({ program }) => /^[a-z][\w.+-]{0,40}$/.test(program) && !SHELL_WORDS.has(program) && program),
    ),
    writes: distinct(
      trace
        .facts('write')
        .filter(counts)
        .map(({ path }) => /\w\w/.test(literal(path)) && !path.includes('\n') && literal(path, '*').slice(0, 120)),
    ),
    autoruns: distinct(
      files
        .flatMap(({ code }) => code)
        .map(
          ({ autorun, form, text, document }) =>
            autorun !== null &&
            `${autorun}: ${form === 'file' ? document.path : literal(text, '*').trim().slice(0, 120)}`,
        ),
    ),
  };
}
