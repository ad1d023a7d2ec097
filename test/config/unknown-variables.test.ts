import { expect, it } from 'vitest';
import { loadSettings } from '../../config/load.js';
import { tempFolder } from '../support/temp-folder.js';

async function noticesFor(env) {
  const cwd = tempFolder({ 'named.json': '{}' });
  return (await loadSettings({ targets: [], cwd, env: { HOME: cwd, ...env } })).notices;
}

it.each([
  ['SVC_API_KEY', 'SVC_API_KEYS'],
  ['SVC_OFLINE', 'SVC_OFFLINE'],
  ['SVC_PORT', 'SVC_API_PORT'],
  ['SVC_db_path', 'SVC_DB_PATH'],
  ['SVC_CONFG', 'SVC_CONFIG'],
])('says that %s sets nothing, names %s and never the value', async (name, nearest) => {
  expect(await noticesFor({ [name]: 'sesame' })).toEqual([
    `Ignored ${name} because it is no setting. The nearest is ${nearest}.`,
  ]);
});

it('is silent about settings, and about variables of the tests and of Kubernetes', async () => {
  const own = { SVC_OFFLINE: '1', SVC_CONFIG: 'named.json', SVC_PLUGINS: 'a', SVC_TEST_DATA: 'a', SVC_EMPTY: '' };
  const links = { SVC_SERVICE_HOST: '192.0.2.1', SVC_PORT: 'tcp://192.0.2.1:80', SVC_PORT_80_TCP_PROTO: 'tcp' };
  expect(await noticesFor({ ...own, ...links })).toEqual([]);
});
