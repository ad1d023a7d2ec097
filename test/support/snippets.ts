import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { CLEAN_ENV, MAIN, ROOT } from './svc.js';
import { tempFolder } from './temp-folder.js';

const FENCE = /^(`{3,})(\w*)(.*)\n([\s\S]*?)^\1$/gm;

/** A whole page, or for `page#Heading` its section under that second-level heading. */
function textOf(page: string) {
  const [path, heading] = page.split('#');
  const text = readFileSync(join(ROOT, path), 'utf8');
  return heading ? (text.split(/^## /m).find((section) => section.startsWith(`${heading}\n`)) ?? '') : text;
}

/** A page's fenced blocks. What follows the language, such as `file=a.yaml`, is not shown to readers. */
export function snippetsOf(page: string) {
  return [...textOf(page).matchAll(FENCE)].map(([, , language, info, code]) => ({
    language,
    code,
    ...Object.fromEntries([...info.matchAll(/(\w+)=(\S+)/g)].map(([, key, value]) => [key, value])),
  }));
}

/** A PATH on which `svc` is the built command. */
export function pathWithSvc() {
  const folder = tempFolder({});
  writeFileSync(join(folder, 'svc'), `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n`, { mode: 0o755 });
  return `${folder}:${process.env.PATH}`;
}

/** Does not block, so that a snippet can reach a server in the test's own process. */
function runShell(code, options) {
  return new Promise((resolve) => {
    const child = execFile('bash', ['-ec', code], options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, printed: stdout + stderr }),
    );
    child.stdin.end();
  });
}

/**
 * Runs every block of a page in order, offline, in `cwd`:
 * - `sh` is run, and must end with 0 or its `exit=N`;
 * - `text` is output: each of its lines, up to any `…`, must be in what the last command printed;
 * - a block with `file=NAME` is saved under that name;
 * - a block with `test=NAME` goes to that function of `tests`.
 * Any other block fails, so that no snippet goes untried.
 */
export async function runSnippets(page: string, { cwd = tempFolder({}), env = {}, tests = {} } = {}) {
  const options = { cwd, env: { ...CLEAN_ENV, PATH: pathWithSvc(), SVC_OFFLINE: '1', ...env } };
  const snippets = snippetsOf(page);
  expect(snippets).not.toEqual([]);
  let printed = '';
  for (const snippet of snippets) {
    const { language, code, file, test, exit = 0 } = snippet;
    if (test) await tests[test](snippet, options);
    else if (file) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), code);
    } else if (language === 'text') {
      for (const line of code.split('\n')) expect(printed).toContain(line.split('…')[0].trim());
    } else {
      expect(language, `${page} has a block that no test runs:\n${code}`).toBe('sh');
      const run = await runShell(code, options);
      printed = run.printed;
      expect(run.status, `${code}\n${printed}`).toBe(Number(exit));
    }
  }
}
