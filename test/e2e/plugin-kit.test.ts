import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ownServer } from '../support/server.js';
import { runSnippets } from '../support/snippets.js';
import { ROOT, scan, scanJson, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const RULES = readFileSync(join(ROOT, 'examples/rules/acme.yaml'), 'utf8');
const SKILL = skillText('release', 'Run npm publish.');

describe('custom rules', () => {
  it('add up from the configuration, the variable and the flag', () => {
    const cwd = tempFolder({
      'team/svc.yaml': 'rules: { files: [a.yaml] }',
      'team/a.yaml': RULES,
      'b.yaml': RULES.replaceAll('ACME', 'B'),
      'c.yaml': RULES.replaceAll('ACME', 'C'),
      'skill/SKILL.md': SKILL,
    });
    const flags = ['--config=team/svc.yaml', '--rules=c.yaml', '--rules=team/a.yaml', '--format=sarif'];
    const [run] = JSON.parse(scan(['skill', ...flags], { cwd, env: { SVC_RULES_FILES: 'b.yaml' } }).stdout).runs;
    const ids = ['ACME-PUBLISH-001', 'B-PUBLISH-001', 'C-PUBLISH-001'];
    expect(run.results.map(({ ruleId }) => ruleId)).toEqual(ids);
    expect(run.tool.driver.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
  });

  it('change the revision by what they say, and add no layer when there are none', () => {
    const files = { 'a.yaml': RULES, 'moved.yaml': `# Moved\n${RULES}`, 'b.yaml': RULES.replace('twine', 'flit') };
    const cwd = tempFolder({ ...files, 'skill/SKILL.md': SKILL });
    const [none, a, moved, b] = [[], ...Object.keys(files).map((file) => ['--rules', file])].map(
      (flags) => scanJson(['skill', ...flags], { cwd }).json[0],
    );
    expect(none.coverage.layers).toHaveLength(4);
    expect(moved.revisions.rules).toBe(a.revisions.rules);
    expect(new Set([none, a, b].map(({ revisions }) => revisions.rules)).size).toBe(3);
  });

  it("run on the server's workers as they were at the start", async () => {
    const file = join(tempFolder({ 'a.yaml': RULES }), 'a.yaml');
    const server = await ownServer({}, ['--rules', file]);
    rmSync(file);
    const { json } = await server.request('POST', '/scan', { body: { content: SKILL } });
    expect(json.findings).toMatchObject([{ id: 'ACME-PUBLISH-001-L6', detector_layer: 'custom_rules' }]);
    expect((await server.request('GET', '/rules')).text).toContain('ACME-PROD-001');
    expect(server.svc(['serve', '--port=0', '--rules', file])).toMatchObject({
      status: 2,
      stderr: `svc: ${file}: the rule file does not exist\n`,
    });
  });

  it('work as their page says', () => runSnippets('docs/custom-rules.md'));
});

describe('svc plugins new', () => {
  it.each(['../up', 'Acme', "a'b", 'svc-scanner', 'svc-plugin-rule-engine', 'http'])('refuses the name %s', (name) => {
    const cwd = tempFolder();
    expect(svc(['plugins', 'new', name], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot name'),
    });
    expect(readdirSync(cwd)).toEqual([]);
  });

  it('takes a scope, names no dependency, and leaves a folder with files alone', () => {
    const cwd = tempFolder();
    const run = () => svc(['plugins', 'new', '@acme/svc-plugin-net-policy'], { cwd });
    const read = (file) => readFileSync(join(cwd, 'svc-plugin-net-policy', file), 'utf8');
    expect(run().status).toBe(0);
    expect(read('index.js')).toMatch(/'NET-WORD-001'.*'@acme\/svc-plugin-net-policy'.*'net_policy'/s);
    expect(read('package.json')).not.toContain('svc-scanner');
    expect(run()).toMatchObject({ status: 2, stderr: expect.stringContaining('not an empty folder') });
  });

  it('works as the page on plugins says', () => {
    const cwd = tempFolder();
    cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
    return runSnippets('docs/plugins.md', { cwd, env: { HOME: tempFolder(), npm_config_offline: 'true' } });
  });

  it('adds an agent as the reference says', () => runSnippets('docs/plugin-reference.md'));
});
