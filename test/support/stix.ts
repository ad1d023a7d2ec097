import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

export function stixData(skip, folder) {
  skip(!process.env.SVC_TEST_DATA, `SVC_TEST_DATA does not name the folder that holds ${folder}`);
  return join(process.env.SVC_TEST_DATA, folder);
}

/** Gives a function that lists what the official schema of an object's type finds wrong with it. */
export function stixValidator(skip) {
  const root = stixData(skip, 'stix2.1-schemas');
  // The schemas' patterns are not valid in Unicode mode.
  const ajv = addFormats(new Ajv2020({ strict: false, unicodeRegExp: false }));
  const ids = {};
  for (const file of readdirSync(root, { recursive: true }).filter((name) => name.endsWith('.json'))) {
    const schema = JSON.parse(readFileSync(join(root, file), 'utf8'));
    ajv.addSchema(schema);
    ids[file] = schema.$id;
  }
  return (object) => {
    const id = ids[`sdos/${object.type}.json`] ?? ids[`sros/${object.type}.json`];
    return ajv.validate(id, object) ? [] : [`${object.id}: ${ajv.errorsText()}`];
  };
}
