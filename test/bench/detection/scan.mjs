import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { inEmptyHome } from '../empty-home.mjs';
import { MAIN } from '../speed/command.mjs';

// Samples name live malware hosts, so no setup fetches links.
const ALWAYS = ['--no-urls', '--format', 'jsonl', '--fail-on', 'never'];
const FINISHED = [0, 3];

export const AS_SHIPPED = { title: 'As shipped', config: {}, flags: ['--no-llm'] };
export const WITHOUT_INDICATORS = {
  title: 'Known indicators off',
  config: { plugins: [{ use: 'rule-engine', options: { known_indicators: false } }] },
  flags: ['--layers', 'rule_engine'],
};

const MODEL_VARIABLE =
  /^(?:SVC_LLM_\w+|SVC_SCAN_LAYER_TIMEOUT|SVC_PROXY_\w+|(?:https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

/** The one setup that takes settings from the person who measures: those that reach a model. */
export function withModel(environment) {
  if (!environment.SVC_LLM_API_KEY?.trim()) throw new Error('--model needs SVC_LLM_API_KEY');
  const env = Object.fromEntries(Object.entries(environment).filter(([name]) => MODEL_VARIABLE.test(name)));
  return { title: 'With the model', config: {}, flags: [], env };
}

/** Runs the built command on a folder of samples. Gives each sample's worst result, and the time of every scan. */
export function scanSamples(skills, { config, flags, env }) {
  return inEmptyHome(async (home) => {
    writeFileSync(join(home.cwd, 'settings.json'), JSON.stringify(config));
    const args = [MAIN, 'scan', skills, '--config', 'settings.json', ...ALWAYS, ...flags];
    const command = spawn(process.execPath, args, { ...home, env: { ...env, ...home.env } });
    const [outcome, complaints, [status]] = await Promise.all([
      collect(skills, createInterface({ input: command.stdout })),
      text(command.stderr),
      once(command, 'close'),
    ]);
    if (!FINISHED.includes(status)) throw new Error(`svc scan ended with status ${status}: ${complaints.trim()}`);
    return outcome;
  });
}

async function collect(skills, lines) {
  const worst = new Map();
  const durations = [];
  let failures = 0;
  for await (const line of lines) {
    const { target, verdict, risk_score, findings, duration_ms, coverage } = JSON.parse(line);
    const [id] = relative(skills, target).split(/[\\/]/);
    durations.push(duration_ms);
    if (coverage.layers.some(({ status }) => status === 'failed')) failures++;
    if (risk_score > (worst.get(id)?.risk_score ?? -1)) worst.set(id, { verdict, risk_score, strongest: findings[0] });
  }
  return { worst, durations, failures };
}
