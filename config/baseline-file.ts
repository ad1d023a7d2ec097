import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { NO_BASELINE } from '../core/findings/baseline.js';
import type { Baseline } from '../core/findings/suppressions.js';
import { InputError } from '../core/input-error.js';
import { jsonText } from '../core/reports/json-text.js';
import { asMeant } from '../core/schema/as-meant.js';
import { describeFault } from '../core/schema/fault.js';
import { causeOf, comparePaths } from '../core/skill/member.js';
import { decodeBytes } from '../core/text/decode-bytes.js';
import { printable, safeText } from '../core/text/evidence.js';
import { unifyLineEnds } from '../core/text/normalize.js';
import { LOST, SAVE_AS_UTF8 } from '../core/text/undecoded.js';
import { writeWhole } from '../core/write-whole.js';
import { isBaseline } from './baseline.validator.js';
import { BASELINE_SCHEMA } from './suppression-schema.js';
import { keepingTrust } from './trust/folder.js';

const refusal = (file: string, fault: string) => new InputError('invalid', `${printable(file)}: ${fault}`);

function textOf(file: string): string {
  try {
    return unifyLineEnds(decodeBytes(readFileSync(file)));
  } catch (error) {
    throw refusal(file, `the baseline cannot be read: ${causeOf(error)}`);
  }
}

/** JSON is YAML too, and that parser knows the line of each fault and of each value. */
export async function readBaseline(file: string): Promise<Baseline> {
  const text = textOf(file);
  if (text.trim() === '') return NO_BASELINE;
  const { isNode, LineCounter, parseDocument } = await import('yaml');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, schema: 'json' });
  const refusalAt = (offset: number, fault: string) =>
    refusal(file, `line ${lineCounter.linePos(offset).line}: ${fault}`);
  // svc itself writes U+FFFD for a file whose name is not UTF-8, and that is no fault of the baseline's.
  if (text.includes(LOST) && !isUtf8(readFileSync(file))) {
    throw refusalAt(text.indexOf(LOST), `the baseline ${SAVE_AS_UTF8}`);
  }
  const [error] = document.errors;
  if (error) throw refusalAt(error.pos[0], `the baseline is not valid JSON: ${safeText(error.message, 100)}`);
  const content = asMeant(document.toJS(), BASELINE_SCHEMA);
  if (isBaseline(content)) return { findings: content.findings, unread: content.unread };
  const node = document.getIn(isBaseline.errors?.[0]?.instancePath.split('/').slice(1) ?? [], true);
  throw refusalAt((isNode(node) && node.range?.[0]) || 0, describeFault(isBaseline.errors, 'the baseline'));
}

/** Fields and entries come in the schema's order, however an editor left them. */
function sorted(baseline: Baseline, list: keyof Baseline): object[] {
  const fields = BASELINE_SCHEMA.properties[list].items.required;
  const keyOf = (entry: object) => Object.values(entry).join('\0');
  return baseline[list]
    .map((entry) => Object.fromEntries(fields.map((field) => [field, Reflect.get(entry, field)])))
    .sort((a, b) => comparePaths(keyOf(a), keyOf(b)));
}

export function writeBaseline(file: string, baseline: Baseline): void {
  const destination = existsSync(file) ? realpathSync(file) : file;
  try {
    const text = jsonText(
      { version: 1, findings: sorted(baseline, 'findings'), unread: sorted(baseline, 'unread') },
      2,
    );
    keepingTrust(file, () => writeWhole(destination, `${text}\n`, { mode: 0o666 }));
  } catch (error) {
    throw refusal(file, `the baseline cannot be written: ${causeOf(error)}`);
  }
}
