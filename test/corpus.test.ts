import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readTable } from '../corpus/table.mjs';
import testSources from '../corpus/test-sources.json' with { type: 'json' };
import trainingSources from '../training/sources.json' with { type: 'json' };
import { ROOT } from './support/svc.js';
import { tempFolder } from './support/temp-folder.js';

const ABSENT = 'f'.repeat(40);

/** A bare clone whose one commit has this tree. A string is a file, and `[mode, text]` anything else. */
function clone(clones, name, files) {
  const folder = join(clones, name);
  const env = { PATH: process.env.PATH, EMAIL: 'a@b.test', GIT_AUTHOR_NAME: 'a', GIT_COMMITTER_NAME: 'a' };
  const git = (args, input) =>
    execFileSync('git', [`--git-dir=${folder}`, ...args], { input, env })
      .toString()
      .trim();
  const entry = ([name, value]) => {
    if (value.constructor === Object) return `040000 tree ${tree(value)}\t${name}\0`;
    const [mode, text] = Array.isArray(value) ? value : ['100644', value];
    return `${mode} blob ${text === ABSENT ? ABSENT : git(['hash-object', '-w', '--stdin'], text)}\t${name}\0`;
  };
  const tree = (entries) => git(['mktree', '-z', '--missing'], Object.entries(entries).map(entry).join(''));
  git(['init', '-q', '--bare']);
  return git(['commit-tree', '-m', 'samples', tree(files)]).slice(0, 12);
}

function unpack(clones, skills, texts = [], corpus = join(tempFolder(), 'corpus')) {
  const table = (header, rows) => [header.split(' '), ...rows].map((cells) => `${cells.join('\t')}\n`).join('');
  const lists = tempFolder({
    'skills.tsv': table(
      'id label family provenance source commit path only',
      skills.map(([id, source, commit, path, only = '']) => [id, 'benign', '-', 'wild', source, commit, path, only]),
    ),
    'text.tsv': table('source commit path files', texts),
  });
  const args = [join(ROOT, 'corpus/unpack.mjs'), clones, corpus, '--lists', lists];
  return { ...spawnSync(process.execPath, args, { encoding: 'utf8' }), corpus };
}

const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => !lstatSync(join(folder, path)).isDirectory())
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );

it('unpacks folders, single files, chosen files, strings in JSON and other text', () => {
  const clones = tempFolder();
  const commit = clone(clones, 'a+b', {
    one: { 'skill.md': 'first', 'expected.yaml': 'answer', bin: { 'gö.sh': 'a\nb\n', empty: '' } },
    'one-more': { 'SKILL.md': 'second', 'wanted.py': 'yes', 'other.py': 'no' },
    'alone.md': 'third',
    'tasks.json': JSON.stringify({ tasks: [{ text: 'fourth' }] }),
  });
  const { status, stderr, corpus } = unpack(
    clones,
    [
      ['1', 'a/b', commit, 'one'],
      ['2', 'a/b', commit, 'one-more', 'SKILL.md|wanted.py'],
      ['3', 'a/b', commit, 'alone.md'],
      ['4', 'a/b', commit, 'tasks.json', 'json:tasks.0.text'],
    ],
    [
      ['a/b', commit, 'one-more', '**/other.py|*.md'],
      ['not/used', commit, 'data', '-'],
    ],
  );
  expect([status, stderr]).toEqual([0, '']);
  expect(filesIn(corpus)).toEqual({
    'labels.tsv': `id\tlabel\tfamily\tprovenance\tsource\n${[1, 2, 3, 4].map((id) => `${id}\tbenign\t-\twild\ta/b\n`).join('')}`,
    'skills/1/SKILL.md': 'first',
    'skills/1/bin/gö.sh': 'a\nb\n',
    'skills/1/bin/empty': '',
    'skills/2/SKILL.md': 'second',
    'skills/2/wanted.py': 'yes',
    'skills/3/SKILL.md': 'third',
    'skills/4/SKILL.md': 'fourth',
    'text/a+b/alone.md': 'third',
    'text/a+b/one-more/other.py': 'no',
  });
});

it('writes no link, no executable and nothing outside a sample', () => {
  const clones = tempFolder();
  const commit = clone(clones, 'a+b', {
    bad: {
      '..': { '..': { '..': { 'out\u001b[2J': 'x' } } },
      '..\\out': 'x',
      '.GIT': { config: 'x' },
      'big.bin': ABSENT,
      link: ['120000', clones],
      'run.sh': ['100755', 'echo'],
    },
  });
  const { stderr, corpus } = unpack(clones, [['1', 'a/b', commit, 'bad']]);
  expect(Object.keys(filesIn(join(corpus, '..'))).sort()).toEqual(['corpus/labels.tsv', 'corpus/skills/1/run.sh']);
  expect(lstatSync(join(corpus, 'skills/1/run.sh')).mode & 0o111).toBe(0);
  expect(stderr).toContain('Left out skills/1/../../../out?[2J: its path is not safe');
  expect(stderr).toContain('Left out skills/1/big.bin: the clone lacks its content');
});

it('names a missing clone, commit and sample, and labels only the rest', () => {
  const clones = tempFolder();
  const commit = clone(clones, 'a+b', { 'x.md': 'here' });
  const { status, stderr, corpus } = unpack(clones, [
    ['1', 'c/d', commit, 'x.md'],
    ['2', 'a/b', '0123456789ab', 'x.md'],
    ['3', 'a/b', commit, 'gone'],
    ['4', 'a/b', commit, 'x.md'],
  ]);
  expect([status, ...stderr.trimEnd().split('\n')]).toEqual([
    1,
    `No clone of c/d. Run: git clone --bare https://github.com/c/d '${clones}/c+d'`,
    expect.stringContaining('a+b lacks commit 0123456789ab'),
    `a/b at ${commit} gave nothing for gone`,
  ]);
  expect(readTable(join(corpus, 'labels.tsv')).map(({ id }) => id)).toEqual(['4']);
});

it('refuses a folder that is in use, or inside the project by any road', () => {
  const used = tempFolder({ 'labels.tsv': 'mine', project: { link: ROOT } });
  const refusal = (corpus) => unpack(used, [], [], corpus);
  expect(refusal(used)).toMatchObject({ status: 2, stderr: expect.stringContaining('is not empty') });
  expect(refusal(join(used, 'project/new/samples')).stderr).toContain('is inside the project');
  expect([readFileSync(join(used, 'labels.tsv'), 'utf8'), existsSync(join(ROOT, 'new'))]).toEqual(['mine', false]);
});

it('lists every source that is set aside, and every skill whose acts are labelled', () => {
  const skills = readTable(join(ROOT, 'corpus/skills.tsv'));
  const sources = new Set(skills.map(({ source }) => source));
  const named = [...testSources, ...Object.values(trainingSources).flat()];
  expect(named.filter((source) => !sources.has(source))).toEqual([]);
  const tunable = new Set(skills.filter(({ source }) => !testSources.includes(source)).map(({ id }) => id));
  expect(readTable(join(ROOT, 'test/bench/acts/labels.tsv')).filter(({ id }) => !tunable.has(id))).toEqual([]);
});
