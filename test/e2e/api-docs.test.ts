import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ownServer } from '../support/server.js';
import { CLEAN_ENV, ROOT } from '../support/svc.js';

it("answers the manual's curl commands as the manual says", async () => {
  const { url } = await ownServer();
  const blocks = [...readFileSync(join(ROOT, 'docs/api.md'), 'utf8').matchAll(/```sh\n(.*?)```/gs)];
  const answers = blocks.flatMap(([, commands]) => {
    // The trap puts each answer on a line of its own.
    const script = `trap echo DEBUG\n${commands.replaceAll('http://127.0.0.1:8000', url)}`;
    const printed = execFileSync('bash', ['-e', '-o', 'pipefail', '-c', script], { cwd: ROOT, env: CLEAN_ENV });
    return String(printed)
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  });
  expect(answers).toMatchObject([
    { skill_name: 'hello', verdict: 'CLEAN' },
    [{ verdict: 'MALICIOUS' }],
    [{ scan_id: answers[1][0].scan_id }],
    [{ action: 'key.create' }],
  ]);
});

it('has every route in the manual', async () => {
  const { url } = await ownServer();
  const { paths } = await (await fetch(`${url}/api/v1/openapi.json`)).json();
  const manual = readFileSync(join(ROOT, 'docs/api.md'), 'utf8');
  const routes = Object.keys(paths).map((path) => path.replace('/api/v1', ''));
  expect(routes).toContain('/scan');
  expect(routes.filter((route) => !manual.includes(`${route}\``))).toEqual([]);
});

it('links to every page of the manual from the README', () => {
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  expect(pages.filter((page) => !readme.includes(`](docs/${page})`))).toEqual([]);
});
