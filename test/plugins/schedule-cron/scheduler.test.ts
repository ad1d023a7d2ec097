import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CronScheduler } from '../../../plugins/schedule-cron/scheduler.js';

const logger = () => ({ debug: vi.fn(), info: vi.fn(), warn: vi.fn(), error: vi.fn() });
const FRIDAY = new Date('2026-03-27T13:00:00Z');
const next = (expression, after = FRIDAY) => new CronScheduler(30, logger()).next(expression, after);

describe('next', () => {
  it.each([
    ['* * * * *', '2026-03-27T13:01'],
    [' */20  *\t* * * ', '2026-03-27T13:20'],
    ['0 9,12 * * 1-5', '2026-03-30T09:00'],
    ['30 2 * * 0', '2026-03-29T02:30'],
    ['0 0 1 * 6', '2026-03-28T00:00'],
    ['0 0 29 2 *', '2028-02-29T00:00'],
  ])('reads "%s" in UTC, in a zone whose clocks are about to change', (expression, time) => {
    vi.stubEnv('TZ', 'Europe/Berlin');
    onTestFinished(() => vi.unstubAllEnvs());
    expect(next(expression)).toEqual(new Date(`${time}Z`));
  });

  it.each(['', '* * * *', '* * * * * *', '@daily', '2030-01-01T00:00:00', '60 * * * *', '*/0 * * * *', 'a b c d e'])(
    'refuses "%s"',
    (expression) => expect(() => next(expression)).toThrow(),
  );

  it('gives a weekly time within the week that follows', () => {
    const upTo = (max) => fc.integer({ min: 0, max });
    const moment = fc.date({ min: new Date('2020-01-01'), max: new Date('2060-01-01'), noInvalidDate: true });
    fc.assert(
      fc.property(upTo(59), upTo(23), upTo(6), moment, (minute, hour, weekday, after) => {
        const time = next(`${minute} ${hour} * * ${weekday}`, after);
        expect([time.getUTCMinutes(), time.getUTCHours(), time.getUTCDay()]).toEqual([minute, hour, weekday]);
        expect(time - after).toBeGreaterThan(0);
        expect(time - after).toBeLessThanOrEqual(7 * 86_400_000);
      }),
    );
  });
});

describe('the loop', () => {
  const job = (id) => ({ id, schedule: '* * * * *', due: FRIDAY });

  it('goes on after a check and a run have failed', async () => {
    const log = logger();
    const scheduler = new CronScheduler(0.001, log);
    const due = vi
      .fn()
      .mockRejectedValueOnce(new Error('locked'))
      .mockResolvedValue([job('a')]);
    const run = vi.fn().mockRejectedValueOnce(new Error('full')).mockResolvedValue(undefined);
    scheduler.start({ due, run });
    await vi.waitFor(() => expect(run.mock.calls.length).toBeGreaterThan(1));
    await scheduler.stop();
    expect(log.error.mock.calls.map(([, { cause }]) => cause)).toEqual(['Error: locked', 'Error: full']);
  });

  it('runs four jobs at once, and starts no more once it is stopped', async () => {
    const scheduler = new CronScheduler(30, logger());
    const ends = [];
    scheduler.start({ due: async () => [...'abcdef'].map(job), run: () => new Promise((end) => ends.push(end)) });
    await vi.waitFor(() => expect(ends).toHaveLength(4));
    const stopped = scheduler.stop();
    for (const end of ends) end();
    await stopped;
    expect(ends).toHaveLength(4);
  });
});
