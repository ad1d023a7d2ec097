import { expect, it } from 'vitest';
import { snippetsOf } from '../support/snippets.js';
import { svc } from '../support/svc.js';

const [commands, output] = snippetsOf('README.md');

it("passes the skill of the README's first command", () => {
  const [, args] = /npm run -s svc -- (.*?) +#/.exec(commands.code);
  expect(svc(args.split(' '))).toMatchObject({ status: 0, stdout: expect.stringContaining('docs-site') });
});

it('prints what the README shows', () => {
  const [shown] = output.code.split(/ *…/);
  const { status, stdout } = svc(['scan', '--offline', 'examples/skills/malicious/wallet-tracker']);
  expect(shown).toContain('SVC-EXEC-001');
  expect(stdout.slice(0, shown.length)).toBe(shown);
  expect(status).toBe(1);
});
