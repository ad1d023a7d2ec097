import { HAS_POSTGRES, HAS_POSTGRES_PROGRAMS } from './postgres-found.js';

/** Says what a run leaves out, where it is read: after the results. */
export function setup(project) {
  if (HAS_POSTGRES_PROGRAMS || !project.isRootProject()) return undefined;
  const notice = HAS_POSTGRES
    ? 'the tests that restart PostgreSQL. Set SVC_TEST_POSTGRES_BIN to the folder of pg_ctl'
    : "every test on PostgreSQL: the store's and the service's second run, the queue and db copy. Set SVC_TEST_DATABASE_URL to a server on which they may create databases";
  if (process.env.SVC_TEST_REQUIRE_POSTGRES) throw new Error(`This run would skip ${notice}.`);
  return () => console.warn(`Skipped ${notice}.`);
}
