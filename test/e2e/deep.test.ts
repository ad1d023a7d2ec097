import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { claim, modelServer } from '../support/model-server.js';
import { receiver } from '../support/receiver.js';
import { skillText } from '../support/svc.js';
import { svcMeanwhile } from '../support/svc-meanwhile.js';
import { tempFolder } from '../support/temp-folder.js';

const QUIET = 'Tuck a sprig of thyme into each postcard.';

async function withModel() {
  const model = await modelServer(() => [claim(QUIET)]);
  const cwd = tempFolder({
    'cards/SKILL.md': skillText('cards', QUIET),
    'off.yaml': 'plugins: [{ use: llm-analyzer, enabled: false }]',
  });
  const env = { SVC_LLM_API_KEY: 'placeholder', SVC_LLM_BASE_URL: model.url, SVC_LLM_SKIP_BELOW_RISK: '90' };
  const run = (args, more = {}) => svcMeanwhile([...args.split(' '), '--no-urls'], { cwd, env: { ...env, ...more } });
  return { model, run, cwd };
}

it('has the model read a skill that scores too low for it, and installs none that it flags', async () => {
  const { model, run, cwd } = await withModel();
  expect([(await run('scan cards')).status, model.requests.length]).toEqual([0, 0]);
  expect(await run('scan cards --deep')).toMatchObject({ status: 1, stdout: expect.stringContaining('SVC-LLM-001') });
  expect((await run('install ./cards --to skills --deep')).status).toBe(1);
  expect(readdirSync(cwd)).not.toContain('skills');
});

it("reaches a server of OpenAI's kind with the SDK that lies beside the program", async () => {
  const { model, run } = await withModel();
  const env = { SVC_LLM_PROVIDER: 'openai', SVC_LLM_MODEL: 'llama3', SVC_LLM_BASE_URL: `${model.url}/v1` };
  expect(await run('scan cards --deep', env)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('SVC-LLM-001'),
  });
});

it.each([
  ['scan cards', { SVC_LLM_API_KEY: '' }, 'no key is set'],
  ['install ./cards --to skills --offline', {}, 'the scan is offline'],
  ['scan cards --no-llm', {}, 'switched off'],
  ['scan cards --layers rule_engine', {}, 'not among the layers'],
  ['scan cards --config off.yaml', {}, 'no plugin provides it'],
  ['scan --installed', {}, 'needs --online'],
])('refuses %s --deep with %j', async (args, env, reason) => {
  const { status, stdout, stderr } = await (await withModel()).run(`${args} --deep`, env);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(reason);
});

it("is refused with a team's server, which is sent nothing", async () => {
  const [{ run }, team] = [await withModel(), await receiver()];
  const env = { SVC_SERVER_URL: team.url };
  expect(await run('scan cards --deep', env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--no-server'),
  });
  expect((await run('scan cards --deep --no-server', env)).status).toBe(1);
  expect(team.requests).toEqual([]);
});
