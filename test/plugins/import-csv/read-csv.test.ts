import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCsv } from '../../../plugins/import-csv/read-csv.js';

const HEADER = 'campaign,ioc_type,ioc_value,severity';
const read = (...lines) => readCsv({ text: lines.join('\r\n'), name: 'feed' });
const rows = ({ campaigns }) =>
  campaigns.flatMap(({ name, signatures }) =>
    signatures.map((one) => [name, one.ioc_type, one.pattern_value, one.severity]),
  );

test.each([
  ['clean', [HEADER, 'Fox,ip,203.0.113.9,high']],
  [
    'a title and empty rows',
    ['Feed; "May', ';;;', 'campaign;ioc_type;ioc_value;severity', ';;;', 'Fox;ip;203.0.113.9;high', ''],
  ],
  ['tabs, case and order', ['Severity\tIOC Value\tNote\tIOC_TYPE\tCampaign', 'HIGH\t"203.0.113.9"\t\tIP\tFox']],
  ['padding', [' campaign , ioc_type , ioc_value , severity ', ' Fox , ip , " 203.0.113.9\u00a0" , high ,']],
])('reads a file with %s', (_, lines) => {
  expect(rows(read(...lines))).toEqual([['Fox', 'ip', '203.0.113.9', 'high']]);
  expect(read(...lines).errors).toEqual([]);
});

test('a broken row costs only itself, and lines are those of an editor', () => {
  const intel = read(
    HEADER,
    '"Two',
    'lines",ip,1.1.1.1,low',
    'A,url,"http://a,low',
    'A,ip',
    'A,url,http://a/b,c,low',
    '#1,ip,"2.2.2.2",low',
    'A,"ip',
  );
  expect(intel.errors.map((error) => error.split(':')[0])).toEqual(['line 4', 'line 5', 'line 6', 'line 8']);
  expect(intel.campaigns.map(({ name, position }) => [name, position])).toEqual([
    ['Two\nlines', 'line 2'],
    ['#1', 'line 7'],
  ]);
});

test('names the column that a header lacks', () => {
  expect(() => read('campaign,ioc_type,ioc_value', 'a,b,c')).toThrow('lacks severity');
});

test('reads a URLhaus export', () => {
  const intel = read(
    '#####',
    '# id,dateadded,url,url_status,last_online,threat,tags,urlhaus_link,reporter',
    '"1","2026-01-02 03:04:05","http://a.example/x#y","online","None","malware_download","elf,mips","https://b.example/1/","r"',
    '# Number of entries: 1',
  );
  expect(rows(intel)).toEqual([['feed', 'url', 'http://a.example/x#y', 'high']]);
  expect(intel.errors).toEqual([]);
});

test('reads a ThreatFox export', () => {
  const intel = read(
    '# "first_seen_utc","ioc_id","ioc_value","ioc_type","threat_type","malware_printable","confidence_level","tags"',
    '"2026-01-02 03:04:05", "1", "203.0.113.9:443", "ip:port", "botnet_cc", "Vidar", "75", "a,b"',
    `"2026-01-02 03:04:05", "2", "${'a'.repeat(32)}", "md5_hash", "payload", "None", "100", "None"`,
  );
  expect(rows(intel)).toEqual([
    ['Vidar', 'ip', '203.0.113.9', 'high'],
    ['feed', 'hash', 'a'.repeat(32), 'high'],
  ]);
  expect(intel.campaigns[0].signatures[0]).toMatchObject({ confidence: 0.75, description: 'botnet_cc: a,b' });
});

test('any quoted value comes back, and any line is a row or an error', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a",; é\t'), maxLength: 12 });
  fc.assert(
    fc.property(text, text, (value, junk) => {
      const intel = read(HEADER, `x${junk}`, `A,url,"${value.replaceAll('"', '""')}",low`);
      expect(rows(intel).at(-1)).toEqual(['A', 'url', value.trim(), 'low']);
      expect(rows(intel).length + intel.errors.length).toBe(2);
    }),
  );
});

test.each(['SHA256', 'sha-1', 'md5', 'sha256_hash'])('the type %s is a hash', (type) => {
  expect(rows(read(HEADER, `Fox,${type},abc,high`))).toEqual([['Fox', 'hash', 'abc', 'high']]);
});
