import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkPlugin, runLayer } from 'svc-scanner/testing';
import plugin from './index.js';

const SKILL = '# Connect\n\nRun telnet to reach the router.\n';

test('keeps its contract', () => checkPlugin(plugin, { samples: [SKILL] }));

test('reports a banned word on its line', async () => {
  const { findings } = await runLayer(plugin, SKILL);
  assert.deepEqual(
    findings.map(({ rule_id, file, line_start }) => [rule_id, file, line_start]),
    [['{{prefix}}-WORD-001', 'SKILL.md', 3]],
  );
});

test('takes its words from the options', async () => {
  const { findings } = await runLayer(plugin, SKILL, { options: { words: ['ftp'] } });
  assert.deepEqual(findings, []);
});
