import type { GateJson, GateObject } from '../gate.js';

const WORD = String.raw`(?:[^\s'"\\;&|]|\\.|'[^']*'|"[^"]*")+`;
const SHELL_WORDS = new RegExp(`${WORD}|[;&|]+`, 'g');
const MAIN = /(?:^|[\\/])dist[\\/]host[\\/]cli[\\/]main\.js$/;
const SVC = /(?:^|\/)svc$/;
/** What may stand before svc in a command that does nothing else. */
const STARTER = /^(?:\w+=.*|-.*|(?:.*[\\/])?(?:env|npx|node[\w.-]*))$/s;

export const isList = (value: GateJson | undefined): value is readonly GateJson[] => Array.isArray(value);
export const isMap = (value: GateJson | undefined): value is GateObject =>
  typeof value === 'object' && value !== null && !isList(value);

function flagsIn(words: readonly string[]): string[] | undefined {
  const at = words.findIndex((word) => !STARTER.test(word) || MAIN.test(word));
  const [program = '', command, ...flags] = words.slice(at);
  return (MAIN.test(program) || SVC.test(program)) && command === 'hook' ? flags : undefined;
}

/** A command that also does something else is the user's own. */
function flagsInCommand(command: string): string[] | undefined {
  const words = command.replace(/\|\| *(?:exit 2|\{ .*; exit 2; \}) *$/, '').match(SHELL_WORDS) ?? [];
  if (words.some((word) => /^[;&|]/.test(word))) return undefined;
  return flagsIn(words.map((word) => word.replace(/^['"]|['"]$/g, '')));
}

/** What follows `svc hook`, if this is an entry that runs it and nothing else: as a command, or as a program. */
function hookFlagsOf(entry: GateJson | undefined): string[] | undefined {
  if (!isMap(entry) || typeof entry.command !== 'string') return undefined;
  return isList(entry.args) ? flagsIn([entry.command, ...entry.args.map(String)]) : flagsInCommand(entry.command);
}

export const runsHook = (entry: GateJson | undefined): boolean => hookFlagsOf(entry) !== undefined;

/** An item of a list is also svc's when it is a group, such as a matcher's, of svc's entries alone. */
export const isOwnItem = (item: GateJson | undefined): boolean =>
  runsHook(item) || (isMap(item) && isList(item.hooks) && item.hooks.length > 0 && item.hooks.every(runsHook));

/** The flags of each of svc's entries, at any depth. */
export function allHookFlags(value: GateJson | undefined): string[][] {
  const flags = hookFlagsOf(value);
  return flags ? [flags] : isMap(value) || isList(value) ? Object.values(value).flatMap(allHookFlags) : [];
}
