import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tar, tarGz, zip } from '../../support/archives.js';
import { assemble, noise, pathsOf, SKILL, textOf, unreadOf } from './reading.js';

const beside = (files, limits = {}) => assemble({ 'SKILL.md': SKILL, ...files }, limits);
const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

describe('the entry', () => {
  it('is SKILL.md in any case, the named file or the only file', async () => {
    expect((await assemble({ 'a.md': 'a', 'Skill.MD': SKILL })).entry).toBe('Skill.MD');
    expect((await assemble({ 'skill.md': 'a', 'SKILL.md': SKILL })).name).toBe('demo');
    expect((await assemble({ 'a.md': SKILL, 'b.md': 'b' }, {}, { entry: 'a.md' })).name).toBe('demo');
    expect((await assemble({ 'a.md': SKILL })).entry).toBe('a.md');
  });

  it.each([
    ['is empty', '', false],
    ['is blank', '\ufeff \r\n\t', false],
    ['is binary, not text', noise(900), true],
  ])('that %s is refused alone, and hides nothing beside it', async (flaw, content, gap) => {
    const refusal = { fault: 'unparsable', message: `demo: SKILL.md ${flaw}` };
    await expect(assemble({ 'SKILL.md': content })).rejects.toMatchObject(refusal);
    const skill = await assemble({ 'SKILL.md': content, 'run.sh': 'payload' });
    expect([skill.entry, textOf(skill, 'run.sh')]).toEqual([null, 'payload']);
    expect(skill.unread).toMatchObject([{ file: 'SKILL.md', reason: `the skill file ${flaw}`, gap }]);
  });
});

describe('limits', () => {
  it.each([
    [{ maxSkillFileSize: 10 }, 'SKILL.md', 'SVC_SCAN_MAX_FILE_SIZE', ['big', 'small']],
    [{ maxFileSize: 99 }, 'big', 'SVC_SCAN_MAX_BUNDLED_FILE_SIZE', ['SKILL.md', 'small']],
    [{ maxSkillSize: 130 }, 'big', 'SVC_SCAN_MAX_BUNDLE_SIZE', ['SKILL.md', 'small']],
    [{ maxFiles: 2 }, 'big', 'SVC_SCAN_MAX_FILES', ['SKILL.md', 'small']],
    [{ maxFrontmatterSize: 5 }, 'SKILL.md', 'SVC_SCAN_MAX_FRONTMATTER_SIZE', ['SKILL.md', 'big', 'small']],
  ])('%j leaves a gap that names its setting', async (limits, file, setting, paths) => {
    const skill = await beside({ big: 'x'.repeat(100), small: 'a payload' }, limits);
    expect(skill.unread).toEqual([
      {
        file,
        cause: 'limit',
        reason: expect.stringContaining(setting),
        gap: true,
        sha256: paths.includes(file) ? undefined : expect.stringMatching(/^[0-9a-f]{64}$/),
      },
    ]);
    expect(pathsOf(skill)).toEqual(paths);
  });

  it('reads a payload among smaller padding, and accounts for the rest in a short list', async () => {
    const padding = many(50_000, (n) => [`pad${n % 7}/${n}`, 'some padding']);
    const skill = await beside({ ...padding, 'z/run.sh': 'a payload that is longer than the padding' });
    expect(skill.files).toHaveLength(10_000);
    expect(pathsOf(skill)).toContain('z/run.sh');
    expect(skill.unread).toHaveLength(101);
    expect(skill.unread.at(-1)).toMatchObject({ file: '(39902 more)', gap: true });
  });

  it('reads the file that the entry names, even in a crowd', async () => {
    const files = { ...many(50, (n) => [`s/${n}.sh`, 'same length']), 'SKILL.md': 'Run s/49.sh.' };
    expect(pathsOf(await assemble(files, { maxFiles: 2 }))).toEqual(['SKILL.md', 's/49.sh']);
  });

  it('reads small files before large ones, across archives', async () => {
    const bundle = zip({ pad: Buffer.alloc(90_000), 'run.sh': 'payload' });
    const skill = await beside({ 'a.zip': bundle, 'b.txt': 'x'.repeat(20_000) }, { maxSkillSize: 100_000 });
    expect(pathsOf(skill)).toEqual(['SKILL.md', 'a.zip', 'a.zip!/run.sh', 'b.txt']);
  });
});

describe('bundled archives', () => {
  it('are opened by content: zip, tar, tar.gz, gzip, Office, and a zip behind an image', async () => {
    const inner = { 'run.sh': 'payload' };
    const skill = await beside({
      'a.txt': zip(inner),
      b: await tar(inner),
      c: await tarGz(inner),
      'run.sh.gz': gzipSync('payload'),
      'd.docx': zip({ '[Content_Types].xml': '<Types/>', ...inner }),
      'e.png': Buffer.concat([Buffer.from('\x89PNG', 'latin1'), noise(700), zip(inner), noise(9)]),
    });
    for (const outer of ['a.txt', 'b', 'c', 'run.sh.gz', 'd.docx', 'e.png']) {
      expect(textOf(skill, `${outer}!/run.sh`)).toBe('payload');
    }
    expect(skill.unread).toEqual([]);
    expect(skill.files.filter(({ bytes }) => bytes.buffer.byteLength !== bytes.length)).toEqual([]);
  });

  it('are opened three deep', async () => {
    const skill = await beside({ a: zip({ b: zip({ c: zip({ d: zip({ e: 'x' }) }) }) }) });
    expect(skill.unread).toMatchObject([{ file: 'a!/b!/c!/d', reason: expect.stringContaining('ARCHIVE_DEPTH') }]);
  });

  it('leave a gap for what cannot be opened, and give the rest', async () => {
    const whole = await tarGz({ 'first.sh': 'payload', rest: noise(900_000) });
    const understated = zip({ shown: 'a', hidden: 'b' });
    understated.writeUInt16LE(1, understated.length - 12);
    const skill = await beside({
      'a.7z': Buffer.concat([Buffer.from('7z\xbc\xaf\x27\x1c', 'latin1'), noise(200)]),
      'b.zip': zip([
        { path: 'locked', content: 'x', encrypted: true },
        { path: 'lzma', content: 'x', method: 14 },
        { path: 'liar', content: Buffer.alloc(100_000), declaredSize: 5 },
        { path: 'open', content: 'payload' },
      ]),
      'c.zip': zip({ a: noise(300) }).subarray(0, 200),
      'd.tgz': whole.subarray(0, 600_000),
      'e.zip': Buffer.concat([zip({ hidden: 'a' }), zip({ shown: 'b' })]),
      'f.zip': understated,
    });
    expect(unreadOf(skill)).toEqual([
      ['a.7z', 'unsupported', true],
      ['b.zip!/liar', 'unreadable', true],
      ['b.zip!/locked', 'encrypted', true],
      ['b.zip!/lzma', 'unsupported', true],
      ...['c.zip', 'd.tgz', 'e.zip', 'f.zip'].map((file) => [file, 'unreadable', true]),
    ]);
    expect([textOf(skill, 'b.zip!/open'), textOf(skill, 'd.tgz!/first.sh')]).toEqual(['payload', 'payload']);
  });

  describe.each([zip, tarGz])('(%o)', (pack) => {
    it('give every entry of a repeated name', async () => {
      const skill = await beside({ a: await pack(['one', 'two'].map((content) => ({ path: 'run.sh', content }))) });
      expect([textOf(skill, 'a!/(duplicate 1)/run.sh'), textOf(skill, 'a!/run.sh')]).toEqual(['one', 'two']);
    });

    it('report names and links that point outside, and still read the content', async () => {
      const names = ['../up.sh', '/etc/root.sh', 'C:/drive.sh'].map((path) => ({ path, content: 'payload' }));
      const links = [
        { path: 'key', link: '../my keys/id' },
        { path: 'near', link: 'up.sh' },
      ];
      const skill = await beside({ a: await pack([...names, ...links]) });
      expect(skill.escapes.map(({ kind, destination }) => `${kind} ${destination}`).sort()).toEqual([
        'archive-path ../up.sh',
        'archive-path /etc/root.sh',
        'archive-path C:/drive.sh',
        'link ../my keys/id',
      ]);
      expect(textOf(skill, 'a!/etc/root.sh')).toBe('payload');
    });

    it('give the payload behind a bomb', async () => {
      const bomb = { huge: Buffer.alloc(60_000), ...many(6, (n) => [`pad${n}`, Buffer.alloc(40_000)]), z: 'payload' };
      const skill = await beside({ a: await pack(bomb) }, { maxFileSize: 50_000, maxSkillSize: 100_000 });
      expect(textOf(skill, 'a!/z')).toBe('payload');
      expect(skill.unread.filter(({ cause, gap }) => cause === 'limit' && gap)).toHaveLength(5);
    });

    it('never throw or lose a file silently when damaged', async () => {
      const whole = await pack({ 'a.sh': 'payload '.repeat(40), 'b/c.txt': noise(100) });
      await fc.assert(
        fc.asyncProperty(fc.integer({ min: 4, max: whole.length - 1 }), fc.nat(255), async (at, byte) => {
          const skill = await beside({ a: Buffer.from(whole).fill(byte, at, at + 1) });
          expect(skill.files.length === 4 || skill.unread.some(({ gap }) => gap)).toBe(true);
        }),
      );
    });
  });

  it('stop unpacking a gzip bomb', async () => {
    const zeros = Buffer.alloc(5_000_000);
    const limits = { maxFileSize: 50_000, maxSkillSize: 400_000 };
    const skill = await beside({ 'a.gz': gzipSync(zeros), b: await tarGz({ zeros, after: 'x' }) }, limits);
    expect(unreadOf(skill)).toEqual(['a.gz!/a', 'b', 'b!/zeros'].map((file) => [file, 'limit', true]));
  });
});

describe("Git's folder", () => {
  const git = { [`.git/objects/ab/${'c'.repeat(38)}`]: noise(50), '.git/objects/run.sh': 'x', '.git/config': 'x' };

  it('is read but for its objects, which are a gap only when the skill refers to them', async () => {
    const skill = await beside(git);
    expect(pathsOf(skill)).toEqual(['.git/config', '.git/objects/run.sh', 'SKILL.md']);
    expect(unreadOf(skill)).toEqual([['.git/objects', 'git', false]]);
    for (const text of ['sh .git/objects/ab/*', 'git cat-file -p abcc | sh']) {
      expect(unreadOf(await beside({ ...git, 'a.sh': text }))).toEqual([['.git/objects', 'git', true]]);
    }
  });
});

it('keeps a PDF for the layers to read', async () => {
  const skill = await assemble({ 'SKILL.md': SKILL, 'a.pdf': '%PDF-1.4\n1 0 obj\n<<>>\nendobj\nstartxref\n9\n%%EOF' });
  expect(pathsOf(skill)).toContain('a.pdf');
  expect(unreadOf(skill)).toEqual([]);
});
