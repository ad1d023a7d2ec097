import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';

let validate: ReturnType<Ajv['compile']> | undefined;

/** What the official schema finds wrong with a log. Skips the calling test when the schema is not at hand. */
export function sarifErrors(log, { skip }) {
  const data = process.env.SVC_TEST_DATA;
  if (!data) skip('SVC_TEST_DATA does not name the folder with the official SARIF schema');
  validate ??= addFormats(new Ajv({ strict: false, allErrors: true, unicodeRegExp: false })).compile(
    JSON.parse(readFileSync(join(data, 'sarif-schema-2.1.0.json'), 'utf8')),
  );
  return validate(log) ? [] : validate.errors;
}
