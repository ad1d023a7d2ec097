import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SlidingWindow } from '../../../host/http/middleware/rate-limit.js';

it('admits what a count of the last minute would, and names the shortest wait that works', () => {
  const pause = fc.oneof(fc.nat(25_000), fc.constantFrom(0, 20_000, 59_999, 60_000));
  const requests = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), pause), { size: 'medium' });
  const property = fc.property(fc.integer({ min: 1, max: 4 }), requests, (limit, requests) => {
    const window = new SlidingWindow(limit);
    const admitted = { a: [], b: [], c: [] };
    let now = 0;
    for (const [address, pause] of requests) {
      now += pause;
      let wait = 0;
      while (admitted[address].filter((time) => now + wait * 1000 - time < 60_000).length >= limit) wait++;
      expect(window.take(address, now)).toBe(wait);
      if (wait === 0) admitted[address].push(now);
    }
  });
  fc.assert(property);
});
