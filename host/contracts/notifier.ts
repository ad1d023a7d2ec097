import type { Scan } from '../../core/findings/scan.js';

export interface ScanCompleted {
  readonly event: 'scan.completed';
  readonly scan: Scan;
  readonly labels: Readonly<Record<string, string>>;
}

/** JSON values only: the host stores it with the scan, so that it survives a restart. */
export interface Delivery {
  readonly destination: string;
  readonly payload: Readonly<Record<string, unknown>>;
}

export type DeliveryOutcome = { readonly delivered: true } | { readonly delivered: false; readonly reason: string };

export interface Notifier {
  /** What to send for this event, if anything. It sends nothing itself. */
  deliveries(event: ScanCompleted): readonly Delivery[];
  /** Makes one attempt. The host retries. */
  deliver(delivery: Delivery, signal: AbortSignal): Promise<DeliveryOutcome>;
}
