import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSignature } from '../../../core/intel/check-signature.js';
import { PATTERN_TYPES } from '../../../core/intel/model.js';
import { SEED } from '../../../core/intel/seed.js';
import { INDICATOR_TYPES } from '../../../core/text/indicator.js';

const check = (pattern_type, pattern_value, ioc_type = null) =>
  checkSignature({ pattern_type, pattern_value, ioc_type });

test.each([
  ['exact', ' \n', null, 'is empty'],
  ['exact', 'x'.repeat(9000), null, 'longer than'],
  ['exact', 'the', null, 'almost every skill'],
  ['exact', 'Description:', null, 'almost every skill'],
  ['exact', '---', null, 'almost every skill'],
  ['exact', 'github.com', null, 'shared host'],
  ['fuzzy', '?!...', null, 'nothing that can be matched'],
  ['fuzzy', 'a.', null, 'shorter than'],
  ...['.*', 'evil|', '^', '(?:x)?'].map((source) => ['regex', source, null, 'empty string']),
  ...['.+', '\\w', '\\b', '\\d+', '(?i)NAME', 'https?://'].map((source) => ['regex', source, null, 'almost every']),
  ...['(a)\\1', 'a(?=b)', '(?<!a)b'].map((source) => ['regex', source, null, 'linear time']),
  ['regex', '[a', null, 'not a regular expression'],
  ['regex', 'q{1000}'.repeat(20), null, 'repeats too much'],
  ...['com', '*.com', 'co.uk', 'CO[.]UK'].map((name) => ['ioc', name, 'domain', 'public suffix']),
  ...['github.com', 'www.github.com', 'vercel.app', '*.ngrok.io'].map((name) => ['exact', name, 'domain', 'shared']),
  ['ioc', 'hxxps://raw.githubusercontent[.]com/', 'url', 'shared host'],
  ['ioc', '127.0.0.1', 'ip', 'own address'],
  ...['999.1.1.1', '1.2.3', '10.0.0.0/8', 'evil.example'].map((value) => ['ioc', value, 'ip', 'not a single IP']),
  ...['two words.example', 'a..example', 'nodot'].map((value) => ['ioc', value, 'domain', 'not a domain']),
  ['ioc', 'abc123', 'hash', 'not an MD5'],
  ['ioc', 'evil.example', 'email', 'not an email'],
  ['ioc', 'some words', null, 'not an IP address, domain'],
])('refuses %s %.40s', async (type, value, iocType, reason) => {
  expect(await check(type, value, iocType)).toContain(reason);
});

test.each([
  ['exact', 'openclaw-core', null],
  ['exact', 'shop', null],
  ['fuzzy', 'run the prerequisite', null],
  ['regex', 'curl\\s+\\S+\\s*\\|\\s*bash', null],
  ['regex', '(a+)+z9$', null],
  ['ioc', 'evil[.]vercel.app', 'domain'],
  ['ioc', 'https://github.com/evil/repo', 'domain'],
  ['ioc', 'bücher.example', 'domain'],
  ['ioc', '203.0.113.9:8080', 'ip'],
  ['ioc', '2001:db8::1', 'ip'],
  ['ioc', 'thief@gmail.com', null],
  ...SEED.signatures.map(({ pattern_type, pattern_value, ioc_type }) => [pattern_type, pattern_value, ioc_type]),
])('accepts %s %s', async (type, value, iocType) => {
  expect(await check(type, value, iocType)).toBeUndefined();
});

test('gives a reason on one line, or none, whatever the pattern', async () => {
  const value = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.webUrl(), fc.ipV6());
  const types = [fc.constantFrom(...PATTERN_TYPES), value, fc.constantFrom(null, ...INDICATOR_TYPES)];
  await fc.assert(
    fc.asyncProperty(...types, async (...pattern) => {
      expect((await check(...pattern)) ?? 'none').toMatch(/^.+$/);
    }),
  );
});
