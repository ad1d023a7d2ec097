import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openStore } from '../../../core/store/store.js';
import { LOGGER } from '../../../host/runtime/tokens.js';
import { Notifiers } from '../../../host/services/delivery/notifiers.js';
import { SendDeliveries } from '../../../host/services/delivery/send-deliveries.js';
import { RecordScans } from '../../../host/services/record-scans.js';
import { hostWith } from '../../support/host.js';
import { receiver } from '../../support/receiver.js';
import { scanWith } from '../../support/scans.js';
import { tempFolder } from '../../support/temp-folder.js';

async function storing(configuration, folder = tempFolder()) {
  const store = await openStore(join(folder, 'svc.db'));
  onTestFinished(() => store.close());
  const host = await hostWith(configuration, { store }, folder);
  const [ready] = await host.resolve(Notifiers).ready();
  return {
    store,
    scope: { notifier: ready.id, destination: ready.destinations[0] },
    errors: vi.spyOn(host.resolve(LOGGER), 'error').mockImplementation(() => {}),
    record: (...ids) => host.resolve(RecordScans).run(ids.map((scan_id) => scanWith({ scan_id }))),
    sender: host.resolve(SendDeliveries),
  };
}

const scanIds = ({ requests }) => requests.map(({ body }) => JSON.parse(body).scan_id);

it('stores no delivery when its scan cannot be stored', async () => {
  const { store, scope, record } = await storing({ webhook: { url: (await receiver()).url } });
  await expect(record('twice', 'twice')).rejects.toThrow('UNIQUE');
  expect(await store.deliveries.nextDue(scope)).toBeUndefined();
});

it('repeats an attempt that was never finished, and ignores its late failure', async () => {
  const hook = await receiver();
  const { store, scope, record, sender } = await storing({ webhook: { url: hook.url } });
  await record('a');
  const [abandoned] = await store.deliveries.claim(scope, 1, 0);
  const [current] = await store.deliveries.claim(scope, 1, 500);
  await store.deliveries.putBack(abandoned, { failures: 1, due_at: 0 });
  expect(await store.deliveries.nextDue(scope)).toBe(current.due_at);
  await sender.flush();
  expect(scanIds(hook)).toEqual(['a']);
  expect(hook.requests[0].at).toBeGreaterThanOrEqual(current.due_at);
});

it("leaves alone another command's deliveries, and those to an address that it lacks", async () => {
  const [shared, other, folder] = [await receiver(), await receiver(), tempFolder()];
  const first = await storing({ webhook: { url: other.url, urls: [shared.url] } }, folder);
  const second = await storing({ webhook: { url: shared.url } }, folder);
  await first.record('first');
  await second.record('second');
  await second.sender.flush();
  expect(scanIds(shared)).toEqual(['second']);
  await second.sender.during(() => vi.waitFor(() => expect(scanIds(shared)).toEqual(['second', 'first']), 20_000));
  expect(await first.store.deliveries.expire(0)).toBe(0);
  expect(await first.store.deliveries.expire(Date.now())).toBe(1);
});

it.each([
  ['throws', '() => { throw new Error("no") }'],
  ['rejects', 'async () => { throw new Error("no") }'],
  ['names no destination', '() => [{ payload: {} }]'],
  ['gives no JSON', '() => [{ destination: "d", payload: { n: 1n } }]'],
])('stores and posts a scan although another notifier %s', async (_, deliveries) => {
  const [hook, folder] = [await receiver(), tempFolder()];
  const create = `() => ({ destinations: () => ['d'], deliveries: ${deliveries}, deliver() {} })`;
  writeFileSync(
    join(folder, 'p.mjs'),
    `export default { name: 'p', contract: 1, notifiers: [{ id: 'bad', create: ${create} }] }`,
  );
  const { store, errors, record, sender } = await storing({ webhook: { url: hook.url }, plugins: ['./p.mjs'] }, folder);
  await record('a');
  await sender.flush();
  expect([scanIds(hook), (await store.scans.get('a')).scan_id]).toEqual([['a'], 'a']);
  expect(errors.mock.calls).toMatchObject([['A notifier failed on a scan', { notifier: 'bad' }]]);
});
