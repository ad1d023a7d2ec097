import { spawnSync } from 'node:child_process';

const isRecent = (python) => spawnSync(python, ['-c', 'import sys; sys.exit(sys.version_info < (3, 11))']).status === 0;

/** The Python that runs the SDK's tests. One that is named is never skipped. */
export const PYTHON = process.env.SVC_TEST_PYTHON || (isRecent('python3') ? 'python3' : undefined);

/** Says what a run leaves out, where it is read: after the results. */
export function setup(project) {
  if (PYTHON || !project.isRootProject()) return undefined;
  return () => console.warn("Skipped the Python SDK's tests: there is no python3 of 3.11 or later on PATH.");
}
