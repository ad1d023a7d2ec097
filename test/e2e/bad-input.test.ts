import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { zip } from '../support/archives.js';
import { HOSTILE_TEXT, RAW_CONTROL } from '../support/scans.js';
import { CLEAN_ENV, DOWNLOAD_AND_RUN, MAIN, MALICIOUS_SKILL, scan, scanJson, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const FORMATS = ['text', 'json', 'jsonl', 'sarif'];
const GOOD = { 'good/SKILL.md': skillText('good') };

function expectRefusal({ status, stdout, stderr }, cause) {
  expect(stderr).toMatch(/^svc: [^\n]+\n$/);
  expect(stderr).toMatch(cause);
  expect([status, stdout]).toEqual([2, '']);
}

describe('one line, status 2 and no result', () => {
  it.each([
    ['a missing path', {}, 'nowhere', /nowhere/],
    ['an empty skill file', { 'SKILL.md': '' }, 'SKILL.md', /SKILL\.md.*empty/],
    ['a blank skill file', { 'a/SKILL.md': ' \n\n' }, 'a', /a.*(empty|blank)/],
    [
      'a binary skill file',
      { 'SKILL.md': Buffer.from('\x7fELF\x02\x01\x01'.padEnd(400, '\0\x01')) },
      'SKILL.md',
      /binary/,
    ],
    ['a broken archive', { 'a.zip': zip(GOOD).subarray(0, 60) }, 'a.zip', /a\.zip.*(archive|zip)/],
    ['a folder without skills', { 'a/notes.txt': 'x' }, 'a', /SKILL\.md/],
    ['empty standard input', {}, '-', /empty/],
  ])('for %s', (_, files, target, cause) => {
    expectRefusal(scan([target, '--format', 'json'], { cwd: tempFolder(files) }), cause);
  });

  it.each([
    [['sacn', 'good'], /"sacn" is not a command/],
    [['scan'], /svc scan --help/],
    [['scan', 'good', '--colour'], /--colour/],
    [['scan', 'good', '--format'], /--format/],
    [['scan', 'good', '--format', 'xml'], /--format takes text, json, jsonl, sarif/],
    [['scan', 'good', '--fail-on', 'high'], /--fail-on takes/],
    [['scan', 'good', 'good/SKILL.md', '--layers', 'magic'], /magic/],
    [['scan', 'good', '--layers', ''], /No layer was named/],
    [['rules', 'SVC-EXEC-001', '--colour'], /--colour/],
    [['crawl', 'scan', 'good', '--colour'], /--colour/],
    [['scan', 'good', '--config', 'none.json'], /none\.json/],
    [['scan', 'good', '--config', 'good'], /good: .*cannot be read: .*directory/],
    [['scan', 'nowhere', '--output', 'no/folder.json'], /cannot write no\/folder\.json: no such file/],
    [['scan', 'good', '--output', 'good'], /cannot write good: it is a folder/],
    [['scan', 'good/SKILL.md', '--output', 'good/SKILL.md'], /is being scanned/],
    [['diff', 'good'], /svc diff --help/],
    [['diff', 'good', 'nowhere'], /nowhere/],
    [['diff', '-', '-'], /standard input/],
    [['rules', 'SVC-NONE-000'], /SVC-NONE-000/],
  ])('for svc %j', (args, cause) => {
    expectRefusal(svc(args, { cwd: tempFolder(GOOD) }), cause);
  });

  it('for a bad setting', () => {
    const env = { SVC_SCAN_MAX_FILE_SIZE: 'plenty' };
    expectRefusal(scan(['good'], { cwd: tempFolder(GOOD), env }), /SVC_SCAN_MAX_FILE_SIZE/);
  });

  it.runIf(existsSync('/dev/full'))('for a full disk', () => {
    expectRefusal(scan(['good', '--output', '/dev/full'], { cwd: tempFolder(GOOD) }), /no space left/);
  });

  it('leaves an earlier report as it was', () => {
    const cwd = tempFolder({ 'out.txt': 'earlier' });
    expectRefusal(scan(['nowhere', '--output', 'out.txt'], { cwd }), /nowhere/);
    expect(readFileSync(join(cwd, 'out.txt'), 'utf8')).toBe('earlier');
  });
});

describe('one bad skill', () => {
  it.each([
    [skillText('fine'), 3],
    [MALICIOUS_SKILL, 1],
  ])('stops no other, and never lets the run pass', (content, exitStatus) => {
    const cwd = tempFolder({ 'a/SKILL.md': '', 'b/SKILL.md': content });
    const { status, stderr, json } = scanJson(['a', 'b'], { cwd });
    expect(json).toMatchObject([{ target: 'b' }]);
    expect(stderr).toMatch(/^svc: a.*empty[^\n]*\n$/);
    expect(status).toBe(exitStatus);
  });

  it.each(FORMATS)('that is too large names the setting in %s', (format) => {
    const cwd = tempFolder({ 'SKILL.md': skillText('big', 'word '.repeat(120_000)) });
    const { status, stdout, stderr } = scan(['SKILL.md', '--format', format], { cwd });
    expect(stdout).toContain('SVC_SCAN_MAX_FILE_SIZE');
    expect(stderr).toContain('SVC_SCAN_MAX_FILE_SIZE');
    expect(status).toBe(3);
  });
});

describe('input built to exhaust the scanner', () => {
  const REPORT_PEAK = `--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))`;
  const GIB_IN_KIB = 2 ** 20;

  function scanWithinBounds(cwd) {
    const { status, stderr, json } = scanJson(['.'], { cwd, env: { NODE_OPTIONS: REPORT_PEAK } });
    expect(Number(stderr.trimEnd().split('\n').at(-1))).toBeLessThan(GIB_IN_KIB);
    return { ...json[0], status };
  }
  const skillWith = (files) => tempFolder({ 'SKILL.md': skillText('a'), ...files });

  it('an archive bomb is incomplete', () => {
    const inner = zip({ zeros: Buffer.alloc(30 * 2 ** 20) });
    const bomb = zip(Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`${n}.zip`, inner])));
    expect(scanWithinBounds(skillWith({ 'bomb.zip': bomb })).coverage.complete).toBe(false);
  });

  it('a YAML bomb keeps its name, and its body is scanned', () => {
    const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);
    const bomb = MALICIOUS_SKILL.replace('description:', `l0: &l0 [x]\n${levels.join('\n')}\ndescription:`);
    expect(scanWithinBounds(skillWith({ 'SKILL.md': bomb }))).toMatchObject({
      skill_name: 'bad',
      verdict: 'MALICIOUS',
    });
  });

  it('link loops and a named pipe end', () => {
    const cwd = skillWith({});
    symlinkSync('.', join(cwd, 'self'));
    symlinkSync('b', join(cwd, 'a'));
    symlinkSync('a', join(cwd, 'b'));
    execFileSync('mkfifo', [join(cwd, 'pipe')]);
    const { coverage } = scanWithinBounds(cwd);
    expect(coverage.files).toBe(1);
    expect(coverage.unread.map(({ file }) => file)).toContain('pipe');
  });

  it('a payload at the end of a 30 MB line does not pass', () => {
    const { status } = scanWithinBounds(skillWith({ 'run.sh': `${'echo hi; '.repeat(3_400_000)}${DOWNLOAD_AND_RUN}` }));
    expect([1, 3]).toContain(status);
  });

  it('12,000 files, past the limit, are incomplete', () => {
    const files = Object.fromEntries(Array.from({ length: 12_000 }, (_, n) => [`d${n % 50}/${n}.txt`, 'x']));
    expect(scanWithinBounds(skillWith(files))).toMatchObject({ status: 3, coverage: { complete: false } });
  });
});

describe("a skill's text", () => {
  it.each(FORMATS)('puts no escape sequence on either stream in %s', (format) => {
    const name = HOSTILE_TEXT.replace('\r\n', '');
    const cwd = tempFolder({
      [`a${HOSTILE_TEXT}/SKILL.md`]: skillText(name, `${DOWNLOAD_AND_RUN} # ${name}`),
      [`a${HOSTILE_TEXT}/${HOSTILE_TEXT}.sh`]: DOWNLOAD_AND_RUN,
      [`b${HOSTILE_TEXT}/SKILL.md`]: '',
    });
    const { status, stdout, stderr } = scan(['.', '--format', format], { cwd });
    expect(status).toBe(1);
    expect(stdout).toContain('[2J');
    expect(stderr).toContain('[2J');
    expect(stdout + stderr).not.toMatch(RAW_CONTROL);
  });
});

describe('a pipe', () => {
  /** More than a run gets ahead of its output, so that some are never judged however quick the scans are. */
  const SKILLS = 1200;

  function piped(format, reader) {
    const cwd = tempFolder(
      Object.fromEntries(Array.from({ length: SKILLS }, (_, n) => [`${n}/SKILL.md`, skillText('a')])),
    );
    const line = `"$0" "$1" scan . --no-urls --no-llm --format ${format} | ${reader}; exit "\${PIPESTATUS[0]}"`;
    return spawnSync('bash', ['-c', line, process.execPath, MAIN], {
      cwd,
      env: CLEAN_ENV,
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    });
  }

  it.each(['json', 'jsonl'])('that closes early ends the run quietly, and not as passed, in %s', (format) => {
    expect(piped(format, 'head -c 10')).toMatchObject({ status: 3, stderr: '' });
  });

  it('that is read late still gets everything', () => {
    expect(JSON.parse(piped('json', '(sleep 2; cat)').stdout)).toHaveLength(SKILLS);
  });
});

it.each([{}, { CI: 'true' }, { FORCE_COLOR: '1' }])('names the line of a broken configuration under %j', (env) => {
  const cwd = tempFolder({ ...GOOD, 'broken.json': '{\n"key": "hidden",\n}' });
  const run = scan(['good', '--config', 'broken.json'], { cwd, env });
  expectRefusal(run, /broken\.json: Expected double-quoted (?!.*hidden).*\(line 3\)\n/);
});
