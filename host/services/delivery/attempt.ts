import type { DeliveryQueue, PendingDelivery } from '../../../core/store/deliveries.js';
import type { Logger, Notifier } from '../../contracts/index.js';
import { causeOf, withinTime } from '../../runtime/failure.js';

const RETRY_DELAYS_MS = [1000, 2000, 4000];
export const ATTEMPT_SECONDS = 10;
/** To one destination, from one process. */
export const AT_ONCE = 16;
/** How long a stop waits for an answer. A post that is cut off is sent again, perhaps to a receiver that had it. */
export const GRACE_MS = 2000;

export interface Sender {
  readonly notifier: Notifier;
  readonly outcomes: Pick<DeliveryQueue, 'putBack' | 'remove'>;
  readonly logger: Logger;
}

/** Throws unless it was delivered. A notifier that ignores its signal is not waited for. */
async function send(notifier: Notifier, { destination, payload }: PendingDelivery, cutOff: AbortSignal): Promise<void> {
  const deliver = (expiry: AbortSignal) =>
    Promise.race([
      notifier.deliver({ destination, payload: JSON.parse(payload) }, AbortSignal.any([expiry, cutOff])),
      new Promise<never>((_, reject) => cutOff.addEventListener('abort', reject)),
    ]);
  const outcome = await withinTime(ATTEMPT_SECONDS, deliver, `no answer within ${ATTEMPT_SECONDS} s`);
  if (outcome?.delivered !== true) throw new Error(outcome?.reason ?? 'deliver returned no outcome');
}

/** Makes one attempt, stores what came of it, and says whether it was delivered. */
export async function attempt(delivery: PendingDelivery, sender: Sender, cutOff: AbortSignal): Promise<boolean> {
  const { notifier, destination, scan_id, failures } = delivery;
  const { outcomes, logger } = sender;
  const cause = await send(sender.notifier, delivery, cutOff).then(() => undefined, causeOf);
  const fields = { notifier, destination, scan_id, attempt: failures + 1, cause };
  const delay = RETRY_DELAYS_MS[failures];
  if (cause === undefined) {
    logger.debug('Delivered', fields);
    await outcomes.remove(delivery);
  } else if (cutOff.aborted) {
    await outcomes.putBack(delivery, { failures, due_at: Date.now() });
  } else if (delay === undefined) {
    logger.error('A delivery failed for the last time', fields);
    await outcomes.remove(delivery);
  } else {
    logger.warn('A delivery failed and will be retried', fields);
    await outcomes.putBack(delivery, { failures: failures + 1, due_at: Date.now() + delay });
  }
  return cause === undefined;
}
