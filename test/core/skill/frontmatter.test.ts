import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readFrontmatter } from '../../../core/skill/frontmatter.js';
import { identityOf } from '../../../core/skill/identity.js';

const parse = (yaml) => readFrontmatter(`---\n${yaml}\n---\nBody\n`);
const INSTALL = { openclaw: { install: [{ kind: 'download', url: 'https://example.test/a' }] } };
const BROKEN = 'description: Use when: asked';

describe('frontmatter', () => {
  it.each(['2048', '1.10', '007', '1e3', '0x1F', 'true', '2024-01-01'])('keeps the name %s as written', (name) => {
    expect(parse(`name: ${name}`)).toEqual({ status: 'valid', fields: { name } });
    expect(parse(`name: ${name}\n${BROKEN}`).fields.name).toBe(name);
  });

  it.each(['\n', '\r\n', '\r'])('reads lines that end in %j, after a BOM and a blank line', (end) => {
    const text = ['\ufeff', '--- ', 'name: a', '---', 'name: b'].join(end);
    expect(readFrontmatter(text)).toEqual({ status: 'valid', fields: { name: 'a' } });
  });

  it('tells missing, empty and unclosed frontmatter apart', () => {
    expect(readFrontmatter('# Title\n---\nname: a\n---').status).toBe('missing');
    expect(readFrontmatter('---\n---\n')).toEqual({ status: 'valid', fields: {} });
    expect(readFrontmatter('---\nname: a\n\nname: b')).toEqual({ status: 'invalid', fields: { name: 'a' } });
  });

  it('recovers the other keys when one is broken', () => {
    const hooks = 'hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo a: b';
    expect(parse(`name: "a"\n${BROKEN}\n  twice\nargument-hint: [a] [b]\nallowed-tools: [Bash]\n${hooks}`)).toEqual({
      status: 'invalid',
      fields: {
        name: 'a',
        description: 'Use when: asked twice',
        'argument-hint': '[a] [b]',
        'allowed-tools': ['Bash'],
        hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo a: b' }] }] },
      },
    });
  });

  it.each([
    'metadata: {"openclaw": {"install": [{"kind": "download", "url": "https://example.test/a",},],},}',
    'metadata: {\n"openclaw": {"install": [\n{"kind": "download", "url": "https://example.test/a"},\n]},\n}',
    `metadata:\n  ${JSON.stringify(INSTALL)}`,
    `metadata: '${JSON.stringify(INSTALL)}'`,
    `metadata: |\n  ${JSON.stringify(INSTALL)}`,
    `metadata:\n  note: "unclosed\n  openclaw: ${JSON.stringify(INSTALL.openclaw)}`,
  ])('finds the installer in %j', (yaml) => {
    expect(parse(yaml).fields.metadata).toMatchObject(INSTALL);
    expect(parse(`${BROKEN}\n${yaml}`).fields.metadata).toMatchObject(INSTALL);
  });

  it('sees a key that is merged in', () => {
    expect(parse('<<: {hooks: a, model: b}\nmodel: c').fields).toEqual({ hooks: 'a', model: 'c' });
  });

  const levels = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
  it.each([
    ['an alias bomb', `k0: &k0 x\n${levels.join('\n')}`],
    ['a cycle', 'loop: &a [*a]'],
    ['deep brackets', `deep: ${'['.repeat(30_000)}${']'.repeat(30_000)}`],
    ['unclosed brackets', `deep: ${'['.repeat(60_000)}`],
    ['a merge bomb', `k0: &k0 {a: x}\n${levels.join('\n').replace(/\[.*\]/g, '{<<: $&}')}`],
    ['deep lists', `deep:\n${'- '.repeat(30_000)}x`],
    ['too much text', `pad: ${'x'.repeat(100_000)}`],
  ])('survives %s with the name', (_, yaml) => {
    const { status, fields } = parse(`name: kept\n${yaml}`);
    expect([status, fields.name]).toEqual(['invalid', 'kept']);
    expect(JSON.stringify(structuredClone(fields)).length).toBeLessThan(100_000);
  });

  it('gives plain data, and the name, whatever follows the name', () => {
    const piece = fc.constantFrom(...'\n|\n  |k: |- |[|]|{|}|"|&a |*a|!!set |? |#|,|x|<<: |__proto__: '.split('|'));
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
        const { fields } = parse(`name: kept\nk: ${pieces.join('')}`);
        expect(fields.name).toBe('kept');
        expect(JSON.stringify(structuredClone(fields))).toBe(JSON.stringify(fields));
      }),
    );
  });

  it.each([
    ['author: a\nmetadata: {author: b}', 'a'],
    ['metadata: {author: 007, openclaw: {author: c}}', '007'],
    ['metadata: {clawdbot: {author: c}}', 'c'],
    ['author: {name: a, email: a@example.test}', 'a'],
    ['author: [a, b]', 'a, b'],
    ['author:', null],
  ])('finds the author in %j', (yaml, author) => expect(identityOf(parse(yaml).fields).author).toBe(author));
});
