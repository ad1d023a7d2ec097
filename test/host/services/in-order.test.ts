import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inOrder } from '../../../host/services/in-order.js';

const upTo = (length) => Array.from({ length }, (_, n) => n);

it('gives every result in order, within its pace, however long each takes', async () => {
  const pace = fc.record({ atOnce: fc.integer({ min: 1, max: 5 }), ahead: fc.integer({ min: 1, max: 9 }) });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(6), { maxLength: 30 }), pace, async (turns, { atOnce, ahead }) => {
      let [working, most] = [0, 0];
      const work = async (n) => {
        most = Math.max(most, ++working);
        for (const _ of upTo(turns[n])) await turn();
        working--;
        return { n };
      };
      const seen = [];
      for await (const run of inOrder(upTo(turns.length), work, { atOnce, ahead })) seen.push(...run);
      expect(seen.map(({ n }) => n)).toEqual(upTo(turns.length));
      expect(most).toBeLessThanOrEqual(Math.min(atOnce, ahead));
    }),
  );
});

it('works on past a slow item, but only so far', async () => {
  let begun = 0;
  const work = async (n) => {
    begun++;
    if (n === 0) for (const _ of upTo(5)) await turn();
    return { begunByItsEnd: begun };
  };
  const runs = inOrder(upTo(100), work, { atOnce: 2, ahead: 20 });
  const { value } = await runs.next();
  await runs.return(undefined);
  expect([value.length, value[0].begunByItsEnd]).toEqual([20, 20]);
});

it('gives what was begun before it passes on a failure of the items', async () => {
  async function* items() {
    yield 1;
    throw new Error('no more');
  }
  const runs = inOrder(items(), (n) => turn({ n }), { atOnce: 4, ahead: 4 });
  expect((await runs.next()).value).toEqual([{ n: 1 }]);
  await expect(runs.next()).rejects.toThrow('no more');
});
