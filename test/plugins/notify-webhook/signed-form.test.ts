import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { payloadOf } from '../../../plugins/notify-webhook/payload.js';
import { signedForm } from '../../../plugins/notify-webhook/signed-form.js';
import { findingWith, scanWith } from '../../support/scans.js';

const RESERIALISE = `
import json, sys
for line in sys.stdin: print(json.dumps(json.loads(line), sort_keys=True, separators=(',', ':')))`;

it('sorts keys as text, by code point, and escapes all but printable ASCII', () => {
  expect(signedForm({ 9: [1, null], 10: 'é\x7f\ud800\n', '😀': 0.5, '\uffff': true })).toBe(
    String.raw`{"10":"\u00e9\u007f\ud800\n","9":[1,null],"\uffff":true,"\ud83d\ude00":0.5}`,
  );
});

it('writes any payload as Python does', ({ skip }) => {
  const awkward = fc.constantFrom('\ud800', '\udfff', '\uffff', '😀', '\x7f', '\0', '"', '/', '1', '9', '__proto__');
  const text = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 1 })), maxLength: 3 });
  const confidence = fc.oneof(fc.double({ min: 0, max: 1, noNaN: true }), fc.constantFrom(0, 1, 0.00001, 0.0001));
  const findings = fc.array(fc.record({ title: text, confidence }).map(findingWith));
  const event = fc.record({
    event: fc.constant('scan.completed'),
    scan: fc.record({ skill_name: fc.option(text), findings }).map(scanWith),
    labels: fc.dictionary(text, text),
  });
  const payloads = fc.sample(event, 500).map(payloadOf);
  const bodies = payloads.map(signedForm);
  expect(bodies.map((body) => JSON.parse(body))).toEqual(payloads);
  expect(Math.max(...payloads.map(({ top_findings }) => top_findings.length))).toBe(5);

  const python = spawnSync('python3', ['-c', RESERIALISE], { input: bodies.join('\n'), encoding: 'utf8' });
  skip(python.error?.code === 'ENOENT', 'python3 is not installed');
  expect(python.stdout.trimEnd().split(/\r?\n/)).toEqual(bodies);
});
