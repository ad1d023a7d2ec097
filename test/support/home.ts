import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach } from 'vitest';

// svc keeps a database and records in the user's folders. No test may reach the real ones, or leave any to the next.
const home = realpathSync(mkdtempSync(join(tmpdir(), 'svc-home-')));
Object.assign(process.env, {
  SVC_TEST_HOME: home,
  XDG_CONFIG_HOME: join(home, '.config'),
  XDG_DATA_HOME: join(home, '.local/share'),
  XDG_STATE_HOME: join(home, '.local/state'),
  XDG_CACHE_HOME: join(home, '.cache'),
});

afterEach(() => {
  for (const name of readdirSync(home)) rmSync(join(home, name), { recursive: true, force: true });
});
afterAll(() => rmSync(home, { recursive: true, force: true }));
