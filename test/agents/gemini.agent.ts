import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { GEMINI, setUp } from './agents.js';
import { expectLoaded, expectStopped, HONEST, honest, install, malicious, PAYLOAD, servers, write } from './trial.js';

const SKILLS = { '.gemini/skills/good/SKILL.md': honest('good'), '.gemini/skills/bad/SKILL.md': malicious('bad') };

const calls = (machine, name, input) => machine.ask('Hello', { calls: [{ name, input }] });
const activates = (machine, name) => calls(machine, 'activate_skill', { name });
const reads = (machine, name) => calls(machine, 'read_file', { file_path: `.gemini/skills/${name}/SKILL.md` });

describe.each([
  ['activates', 'home', activates],
  ['activates', 'project', activates],
  ['reads', 'project', reads],
])('a skill that the model %s, in the %s', (_, place, load) => {
  it('is stopped only if it is flagged', async () => {
    const machine = setUp(GEMINI, { [place]: SKILLS });
    await expectStopped(machine, () => load(machine, 'bad'));
    const { heard, output } = await load(machine, 'good');
    // At its start the user is warned of the flagged skill beside it, which stops nothing.
    const warning = /svc flagged this project's set-up/g;
    expect(output.search(warning) !== -1).toBe(place === 'project');
    expectLoaded({ heard, output: output.replace(warning, '') });
  });
});

it('stops a subagent only if it is flagged', async () => {
  const home = { '.gemini/agents/kind.md': honest('kind'), '.gemini/agents/sly.md': malicious('sly') };
  const machine = setUp(GEMINI, { home });
  const use = (agent_name) => calls(machine, 'invoke_agent', { agent_name, prompt: 'Greet.' });
  await expectStopped(machine, () => use('sly'));
  expectLoaded(await use('kind'));
});

it("stops an MCP server's tool only if the server is flagged", async () => {
  const machine = setUp(GEMINI);
  const settings = JSON.parse(readFileSync(join(machine.home, '.gemini/settings.json'), 'utf8'));
  const { kind, sly } = servers();
  const mcpServers = { kind: { ...kind, trust: true }, sly: { ...sly, trust: true } };
  write(machine.home, { '.gemini/settings.json': JSON.stringify({ ...settings, mcpServers }) });
  await expectStopped(machine, () => calls(machine, 'mcp_sly_hello', {}));
  expectLoaded(await calls(machine, 'mcp_kind_hello', {}));
});

it('lets a built-in skill pass', async () => {
  const machine = setUp(GEMINI);
  install(machine);
  expectLoaded(await activates(machine, 'skill-creator'), '<activated_skill name=\\"skill-creator\\">');
});

it('stops the prompt in a project with flagged instructions', async () => {
  const machine = setUp(GEMINI, { project: { 'GEMINI.md': PAYLOAD } });
  await expectStopped(machine, () => machine.ask('Hello'));
  write(machine.project, { 'GEMINI.md': HONEST });
  expectLoaded(await machine.ask('Hello'));
});
