import { posix } from 'node:path';
import { remembered } from '../../remembered.js';
import { couldFit, surelyFits, UNKNOWN } from './wildcards.js';

/** Everybody's home is this one folder, since a component is judged for whoever may run it. */
const HOME = '/home/~';
const NAMED_HOME = /^(?:~[\w.-]*|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:(?:USERPROFILE|HOME))(?=[/\\]|$)/i;
const SPELT_HOME = /^(?:(?:[a-z]:)?\/(?:home|Users)\/[^/]+|(?:\/var)?\/root)(?=\/|$)/i;
const ON_WINDOWS = /^(?:[a-z]:|\/home\/~)\\/i;
const NOT_WORKED_OUT = /[*?…\\`]+|\$?\{[^}]*\}|\[[^\]]*\]|\$\([^)]*\)?|\$\w+|%\w+%/g;

function withSlashes(path: string): string {
  const named = path.replace(NAMED_HOME, HOME);
  return ON_WINDOWS.test(named) ? named.replaceAll('\\', '/') : named.replaceAll('\\ ', ' ');
}

const resolved = (path: string) =>
  posix
    .normalize(path)
    .replace(SPELT_HOME, HOME)
    .replace(/(?<=.)\/$/, '');

const pathOf = remembered((value) => {
  const path = withSlashes(value).replace(NOT_WORKED_OUT, UNKNOWN);
  // Nobody can tell where `..` leads from a folder that is not known.
  const climb = `${path}/`.lastIndexOf('/../');
  return resolved(path.slice(0, Math.max(0, climb)).includes(UNKNOWN) ? UNKNOWN + path.slice(climb + 3) : path);
});

/** A folder stands for all that is in it, and `a/**` for the folder too. */
const formsOf = remembered((pattern) => {
  const bare = resolved(withSlashes(pattern)).replace(/\/\*\*$/, '');
  const flat = bare.replace(/(?<=^|\/)\*\*\//g, '');
  return [...new Set([bare, flat])].flatMap((form) => [form, `${form.replace(/\/$/, '')}/**`]);
});

export function couldBePath(pattern: string, value: string): boolean {
  const path = pathOf(value);
  const below = path.replace(/^(?:\.\.\/)+/, '');
  // A script may have changed its folder first.
  const readings = /^[/\0]|^\.\.?$/.test(path) ? [path] : [path, below, `${HOME}/${below}`, resolved(`/${below}`)];
  const forms = formsOf(pattern).flatMap((form) => (form.startsWith('/') ? form : [form, `**/${form}`]));
  // To read or delete a folder is to do so to what is in it.
  const holds = (form: string) => form.toLowerCase().startsWith(`${path.replace(/\/$/, '').toLowerCase()}/`);
  return forms.some((form) => holds(form) || readings.some((reading) => couldFit(form, reading, '/')));
}

export function surelyIsPath(pattern: string, value: string): boolean {
  const path = pathOf(value);
  // Tidying a path drops whole folders, and with them an unknown part or the start of a list's next item.
  const [written, spaces] = [withSlashes(value), (text: string) => text.split(' ').length];
  if (written.search(NOT_WORKED_OUT) >= 0 || spaces(written) !== spaces(path)) return false;
  const climbs = (text: string) => /^(?:\.\.(?:\/|$))*/.exec(text)?.[0].length;
  return formsOf(pattern).some((form) => climbs(form) === climbs(path) && surelyFits(form, path, '/'));
}
