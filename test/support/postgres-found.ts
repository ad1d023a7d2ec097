import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const SERVER_URL = process.env.SVC_TEST_DATABASE_URL;
export const BIN = (process.env.SVC_TEST_POSTGRES_BIN || process.env.PATH || '')
  .split(delimiter)
  .find((folder) => existsSync(join(folder, 'pg_ctl')));

/** For `skipIf`: whether `ownDatabase` can be used, and whether `ownCluster` can. */
export const HAS_POSTGRES = Boolean(SERVER_URL);
export const HAS_POSTGRES_PROGRAMS = HAS_POSTGRES && BIN !== undefined;
