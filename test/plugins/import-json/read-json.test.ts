import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isImportedIntel } from '../../../core/intel/import/imported.validator.js';
import { readJson } from '../../../plugins/import-json/read-json.js';

const read = (text) => readJson({ text, name: 'feed' });

test('gives the line of a syntax error, and quotes nothing', () => {
  expect(() => read('{\n"campaigns": []\n"secret"}')).toThrow(/^it is not valid JSON at line 3$/);
});

test('takes null for no value and keywords in any case', () => {
  const { campaigns, errors } = read(
    JSON.stringify({
      campaigns: [{ name: 'A', first_seen: '', signatures: null, iocs: [7, { type: 'IP', value: 'X' }] }],
    }),
  );
  expect(campaigns).toEqual([
    {
      name: 'A',
      position: 'campaigns[0]',
      signatures: [],
      iocs: [{ type: 'ip', value: 'X', position: 'campaigns[0].iocs[1]' }],
    },
  ]);
  expect(errors).toEqual(['campaigns[0].iocs[0]: it must be an object']);
});

test('keeps to the contract whatever the lists hold', () => {
  const anything = fc.jsonValue({ maxDepth: 2 });
  const campaigns = fc.array(fc.oneof(anything, fc.record({ iocs: anything, signatures: fc.array(anything) })));
  fc.assert(fc.property(campaigns, (campaigns) => isImportedIntel(read(JSON.stringify({ campaigns })))));
});

test('takes an exact phrase for text, though the format gives it a type', () => {
  const signatures = ['run the helper', 'drop.test'].map((pattern_value) => ({
    pattern_type: 'exact',
    pattern_value,
    ioc_type: 'domain',
  }));
  const intel = read(JSON.stringify({ campaigns: [{ name: 'A', signatures }] }));
  expect(intel.campaigns[0].signatures.map(({ ioc_type }) => ioc_type)).toEqual([null, 'domain']);
});
