import { expect, it } from 'vitest';
import { lookupKeys, signatureKey } from '../../../core/intel/keys.js';
import { extractIndicators } from '../../../core/text/extract-indicators.js';

it.each([
  ['domain', 'Bad[.]example', 'https://a.b.bad.example/x', true],
  ['domain', 'bad.example', 'notbad.example bad.example.com', false],
  ['domain', '*.bad.example', 'ann@mail.bad.example', true],
  ['domain', 'https://github.com/bad/repo', 'https://github.com/good/repo', false],
  ['ip', '203.0.113.9:4444', 'http://0xcb007109/', true],
  ['ip', '3.0.113.9', '203.0.113.9 3.0.113.90', false],
  ['url', 'hxxp://a.example/x/', 'https://www.a.example//x/%79?z', true],
  ['url', 'http://a.example/x', 'http://a.example/xy http://a.example/ http://b.a.example/x', false],
  ['url', 'https://mine.vercel.app/', 'mine.vercel.app/setup', true],
  ['url', 'https://mine.vercel.app/', 'Open mine.vercel.app now', true],
  ['url', 'https://mine.vercel.app/', 'https://other.vercel.app/ https://vercel.app/', false],
  ['url', 'https://github.com/', 'https://github.com/good/repo', false],
  ['url', 'https://github.com/Bad/Repo', 'git clone https://github.com/bad/repo.git', true],
  ['url', 'https://github.com/Bad/Repo', 'https://raw.githubusercontent.com/bad/repo/main/x.sh', true],
  ['url', 'https://drive.google.com/uc?id=1', 'https://drive.google.com/uc?id=1&confirm=t', true],
  ['url', 'https://drive.google.com/uc?id=1', 'https://drive.google.com/uc?id=12', false],
  ['url', 'https://bit.ly/aB', 'https://bit.ly/ab', false],
  ['url', 'https://a.example/x', `https://a.example/x${'/y'.repeat(40)}`, true],
  [null, 'bad.example', 'x.bad.example', true],
  [null, 'bad.example/x', 'bad.example/y', false],
  [null, '2001:DB8::0:1', 'http://[2001:db8::1]/', true],
  [null, 'Ann[@]bad.example', 'ann@bad.example', true],
  [null, 'AB'.repeat(16), 'ab'.repeat(16), true],
])('the %s signature %s against %s: %s', (ioc_type, pattern_value, text, covers) => {
  const key = signatureKey({ pattern_type: 'ioc', pattern_value, ioc_type });
  expect(key).not.toBeNull();
  expect(extractIndicators(text).flatMap(lookupKeys).includes(key)).toBe(covers);
});

it.each([
  ['exact', 'bad.example', null],
  ['fuzzy', 'bad.example', 'domain'],
  ['regex', 'bad.example', 'domain'],
  ['ioc', 'some words. More', null],
  ['ioc', '203.0.113.0/24', 'ip'],
])('leaves the %s signature %s to be matched as text', (pattern_type, pattern_value, ioc_type) => {
  expect(signatureKey({ pattern_type, pattern_value, ioc_type })).toBeNull();
});
