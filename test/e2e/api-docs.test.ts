import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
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
