/** The public entry `svc-scanner/testing`. It throws plain errors, so any test framework will do. */

export { type CheckOptions, ContractError, checkPlugin } from './check-plugin.js';
export { type LayerRun, type RunOptions, runLayer } from './run-layer.js';
export type { Sample, TrialOptions } from './trial.js';
