import { execFile, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { PYTHON } from '../../support/python-found.js';
import { ownServer } from '../../support/server.js';
import { runSnippets } from '../../support/snippets.js';
import { CLEAN_ENV, ROOT } from '../../support/svc.js';
import { tempFolder } from '../../support/temp-folder.js';

const PACKAGE = join(ROOT, 'host/sdk/python');
const ENV = { PYTHONPATH: join(PACKAGE, 'src'), PYTHONDONTWRITEBYTECODE: '1' };

const python = (args, options) => promisify(execFile)(PYTHON, args, options);

describe.skipIf(!PYTHON)('the Python SDK', () => {
  it('passes its own tests', async () => {
    const options = { cwd: PACKAGE, env: { ...CLEAN_ENV, ...ENV } };
    const { stderr } = await python(['-m', 'unittest', 'discover', '-s', 'tests'], options);
    expect(stderr).toMatch(/Ran [1-9]\d* tests.*\n\nOK\n/);
  });

  it('does what the manual shows', async () => {
    const server = await ownServer({ SVC_API_KEYS: 'svc_example' });
    const cwd = tempFolder({});
    symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'));
    const tests = {
      /** Each `print` is followed by a comment that says what it prints. */
      async python({ code }, options) {
        const said = [...code.matchAll(/print\(.*\) {2}# (.*)/g)].map(([, line]) => `${line}\n`).join('');
        expect((await python(['-c', code], options)).stdout).toBe(said);
      },
      /** Builds a copy, since a build writes beside its source. The tools are this Python's own, so nothing is fetched. */
      async install({ code }, options) {
        const copy = tempFolder({});
        cpSync(PACKAGE, join(copy, 'host/sdk/python'), { recursive: true });
        const site = join(copy, 'site');
        const [, ...args] = code.trim().split(' ');
        const offline = ['--no-index', '--no-build-isolation', '--no-cache-dir', '--target', site];
        const canBuild = spawnSync(PYTHON, ['-c', 'import pip, setuptools, wheel']).status === 0;
        if (!canBuild && !process.env.SVC_TEST_PYTHON) {
          console.warn('Skipped installing the Python SDK: python3 lacks pip, setuptools or wheel.');
          return;
        }
        await python([...args, ...offline], { cwd: copy, env: CLEAN_ENV });
        expect(readdirSync(join(site, 'svc'))).toContain('py.typed');
        options.env.PYTHONPATH = site;
      },
    };
    const env = { ...ENV, SCAN_SERVER: server.url, SCAN_KEY: 'svc_example' };
    await runSnippets('docs/sdk.md#Python', { cwd, env, tests });
  });
});
