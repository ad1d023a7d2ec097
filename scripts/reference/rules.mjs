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

export function rulesPage() {
  const rules = builtInRules().sort((a, b) => (a.id < b.id ? -1 : 1));
  return page('Rules', 'the built-in layers', [
    `These are the ${rules.length} built-in rules. \`svc rules ID\` says why one matters and what to do about it, and gives its category, confidence, layer and references. A finding starts from its rule's severity, which [context](detection.md#how-a-scan-works) or a [signature](intelligence.md) can change.`,
    table(
      ['Id', 'Severity', 'What it reports'],
      rules.map(({ id, severity, title }) => [code(id), severity, literal(title)]),
    ),
  ]);
}
