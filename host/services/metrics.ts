import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Settings } from '../../config/schema.js';
import type { Scan } from '../../core/findings/scan.js';
import { inject, Lifecycle, scoped } from '../runtime/injection.js';
import { SETTINGS } from '../runtime/tokens.js';

/** Of this process since it started. */
@scoped(Lifecycle.ContainerScoped)
export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Histogram({
    name: 'svc_http_request_duration_seconds',
    help: 'Time to answer a request',
    labelNames: ['method', 'route', 'status'],
    registers: [this.#registry],
  });
  readonly #scans = new Counter({
    name: 'svc_scans_total',
    help: 'Scans stored',
    labelNames: ['verdict', 'complete'],
    registers: [this.#registry],
  });
  readonly queued = new Gauge({
    name: 'svc_scans_queued',
    help: 'Skills being scanned or waiting to be',
    registers: [this.#registry],
  });

  constructor(@inject(SETTINGS) { api }: Settings) {
    // Scrapes of one port reach the processes in turn, and unlabelled their counters would seem to jump back and forth.
    if (api.workers > 1) this.#registry.setDefaultLabels({ pid: process.pid });
    collectDefaultMetrics({ register: this.#registry });
  }

  request(method: string, route: string, status: number, seconds: number): void {
    this.#requests.observe({ method, route, status }, seconds);
  }

  scanned({ verdict, coverage }: Scan): void {
    this.#scans.inc({ verdict, complete: String(coverage.complete) });
  }

  text(): Promise<string> {
    return this.#registry.metrics();
  }
}
