import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { HAS_POSTGRES } from './test/support/postgres-found.js';
import { THOROUGH } from './test/support/thorough.js';

/** These take their database from test/support/database.ts or server.ts, and run a second time on PostgreSQL. */
const ON_BOTH = [
  'test/core/store/{store,jobs,mask-stored,name-search,rulings,slices,team-copy}.test.ts',
  'test/core/intel/{import/import,managing,retired}.test.ts',
  'test/host/runtime/plugin-cache.test.ts',
  'test/host/services/{analytics,secrets}.test.ts',
  'test/promises/stored-data.test.ts',
  'test/e2e/api-{filters,resilience,scans}.test.ts',
  'test/e2e/{audit,fleet,intelligence-search,rescan,signatures}.test.ts',
];

/** These can too, but are slow. Short of a thorough run, each has one database. */
const RATHER_ON_POSTGRES = [
  'test/e2e/dashboard-{fleet,reviews}.test.ts',
  'test/e2e/{api-routes,export,feeds,schedules,webhooks,workers}.test.ts',
];
const RATHER_ON_SQLITE = [
  'test/e2e/dashboard-{intelligence,scan}.test.ts',
  'test/e2e/{api-access,feed-to-taxii,ingest,osv,retired,team-rulings}.test.ts',
];

const project = (name: string, include: string[], exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include, exclude, env: { SVC_TEST_ENGINE: name } },
});

export default defineConfig({
  // Without this condition a built-in plugin's specifier resolves to dist, and stale code is tested.
  ssr: { resolve: { conditions: ['svc-source', 'node'] } },
  test: {
    projects: [
      project('all', ['test/**/*.test.ts'], HAS_POSTGRES && !THOROUGH ? RATHER_ON_POSTGRES : []),
      ...(HAS_POSTGRES
        ? [project('postgres', [...ON_BOTH, ...RATHER_ON_POSTGRES, ...(THOROUGH ? RATHER_ON_SQLITE : [])])]
        : []),
    ],
    exclude: ['test/fixtures/**'],
    globalSetup: ['test/support/postgres-notice.ts', 'test/support/python-found.ts', 'test/support/chromium-found.ts'],
    setupFiles: ['test/support/seed.ts', 'test/support/home.ts'],
    // More than the cores, since many tests mostly wait for a server or a timer. A percentage would stop at 100.
    maxWorkers: Math.ceil(availableParallelism() * 1.5),
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
