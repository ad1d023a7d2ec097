import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { code, literal, page, table } from './markdown.mjs';

/** Run in a folder with no configuration, and with none of the user's, so that only the built-in layers answer. */
function builtInRules() {
  const folder = import.meta.dirname;
  const options = { cwd: folder, env: { XDG_CONFIG_HOME: folder }, encoding: 'utf8' };
  const command = [resolve('dist/host/cli/main.js'), 'rules', '--format', 'json'];
  return JSON.parse(execFileSync(process.execPath, command, options));
}

const ruleRow = ({ id, title, description, severity, confidence, layer }) => [
  code(id),
  `${severity}, ${confidence}`,
  code(layer),
  `**${literal(title)}.** ${literal(description)}`,
];

export function rulesPage() {
  const rules = builtInRules().sort((a, b) => (a.id < b.id ? -1 : 1));
  const categories = [...new Set(rules.map(({ category }) => category))].sort();
  return page('Rules', 'the built-in layers', [
    `The ${rules.length} built-in rules, by category. \`svc rules ID\` adds a rule's remediation and references. A finding starts from its rule's severity and confidence, which [context](detection.md#how-a-scan-works) or a [signature](intelligence.md) can change. You can add [rules of your own](custom-rules.md).`,
    ...categories.flatMap((name) => [
      `## ${name}`,
      table(
        ['Id', 'Severity, confidence', 'Layer', 'What it reports'],
        rules.filter(({ category }) => category === name).map(ruleRow),
      ),
    ]),
  ]);
}
