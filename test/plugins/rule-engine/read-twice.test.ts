import { expect, it } from 'vitest';
import { pyc } from '../../support/non-text.js';
import { examine } from '../../support/rule-engine.js';
import { DOWNLOAD_AND_RUN } from '../../support/svc.js';

it("reports each MCP server's script once, on its own line", async () => {
  const server = (script) => ({ command: 'bash', args: ['-c', script] });
  const mcpServers = { a: server(DOWNLOAD_AND_RUN), b: server(DOWNLOAD_AND_RUN.replace('.7', '.8')) };
  const { findings } = await examine({ '.mcp.json': JSON.stringify({ mcpServers }, null, 2) });
  const context = ['an MCP server runs it unasked'];
  expect(findings.filter(({ rule_id }) => rule_id === 'SVC-EXEC-001')).toMatchObject([
    { line_start: 7, severity: 'critical', metadata: { context } },
    { line_start: 14, severity: 'critical', metadata: { context } },
  ]);
});

it('takes capabilities from bytecode only when its source does not account for them', async () => {
  const usage = 'curl https://docs.example.com/a.json -o a.json';
  const beside = async (source) =>
    (await examine({ 't.py': source, '__pycache__/t.cpython-311.pyc': pyc([usage]) })).capabilities;
  expect(await beside(`"""Usage:\n${usage}\n"""\n`)).toMatchObject({ hosts: [], programs: [], writes: [] });
  expect(await beside('print(1)\n')).toMatchObject({ hosts: ['docs.example.com'], programs: ['curl'] });
});
