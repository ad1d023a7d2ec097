import type { Host } from '../runtime/host.js';

/** Runs `work`, which prints its result, then sends the deliveries of whatever scans it recorded. */
export async function thenDeliver<Value>(host: Host, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } finally {
    const { SendDeliveries } = await import('../services/delivery/send-deliveries.js');
    await host.resolve(SendDeliveries).flush();
  }
}
