import { basename, extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Loader } from 'cosmiconfig';
import { InputError } from '../core/input-error.js';
import type { Policy } from '../core/policy/policy.js';
import { causeOf } from '../core/skill/member.js';
import { decodeBytes } from '../core/text/decode-bytes.js';
import { printable, safeText } from '../core/text/evidence.js';
import type { PartialSettings } from './schema.js';
import { checkedSettings } from './sources.js';

const HEADING = /^\w+ Error in .*/;
const EXCERPT_LINE = /^[> ] *\d* \|/;
const MARKED_LINE = /^> *(\d+) \|/m;
const QUOTATION = / while parsing|, (?:\.{3})?"/;

/** The parsers quote the file in their message, and it may hold a key. Only the cause and the line are kept. */
function parserFault(error: unknown): string {
  // Their excerpt is coloured on a terminal, and wherever CI or FORCE_COLOR is set.
  const message = stripVTControlCharacters(error instanceof Error ? error.message : String(error));
  const lines = message.replace(HEADING, '').split('\n');
  const [cause] = lines.find((line) => line.trim() && !EXCERPT_LINE.test(line))?.split(QUOTATION) ?? [];
  const line = MARKED_LINE.exec(message)?.[1];
  return safeText(cause ?? 'it cannot be parsed') + (line ? ` (line ${line})` : '');
}

/**
 * Uses cosmiconfig's loaders and never its explorer. Constructing an explorer runs `.config/config.cjs`
 * from the working directory, and loading through one follows `$import` into code.
 */
async function readConfigFile(file: string): Promise<unknown> {
  const refuse = (fault: string, cause: unknown) =>
    new InputError('invalid', `${printable(file)}: ${fault}`, { cause });
  const { readFile } = await import('node:fs/promises');
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    const fault = error.code === 'ENOENT' ? 'does not exist' : `cannot be read: ${causeOf(error)}`;
    throw refuse(`the configuration file ${fault}`, error);
  });
  const text = decodeBytes(bytes);
  if (text.trim() === '') return {};

  const { defaultLoaders } = await import('cosmiconfig');
  const loaders: Readonly<Record<string, Loader>> = defaultLoaders;
  const load = loaders[extname(file).toLowerCase()] ?? defaultLoaders.noExt;
  try {
    const content = await load(file, text);
    return basename(file) === 'package.json' ? content?.svc : content;
  } catch (error) {
    throw refuse(parserFault(error), error);
  }
}

export async function readSettingsFile(file: string): Promise<PartialSettings> {
  return checkedSettings(await readConfigFile(file), printable(file));
}

/** The `policy` of a configuration file, or a file that holds a policy alone. */
export async function readPolicyFile(file: string): Promise<Policy> {
  const written = await readConfigFile(file);
  const isWrapped = written instanceof Object && 'policy' in written;
  const isBlank = !isWrapped && Object.keys(Object(written)).length === 0;
  const { policy } = checkedSettings(isBlank ? {} : { policy: isWrapped ? written.policy : written }, printable(file));
  if (policy) return policy;
  throw new InputError('invalid', `${printable(file)} holds no policy. To have none, write "policy: {}"`);
}
