import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { GroupCommit } from '../../../core/store/group-commit.js';

function crowdOf(size) {
  const groups = [];
  const commits = new GroupCommit(async (items) => void groups.push(items));
  const callers = Array.from({ length: size }, (_, item) => {
    let finish = () => {};
    const work = new Promise((resolve) => {
      finish = resolve;
    });
    const stored = commits.expecting(work).then(() => commits.add(item));
    return () => {
      finish();
      return stored;
    };
  });
  return { groups, callers };
}

it('holds a write back until as many wait as are expected', async () => {
  // With the clock stopped, only the counts can end a wait.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const { groups, callers } = crowdOf(4);
  const first = callers[0]();
  for (let turn = 0; turn < 5; turn++) await nextTurn();
  await Promise.all([first, callers[1]()]);
  await callers[2]();
  await callers[3]();
  expect(groups).toEqual([[0, 1], [2], [3]]);
});

it('does not wait for work that takes long', async () => {
  const { groups, callers } = crowdOf(4);
  await callers[0]();
  expect(groups).toEqual([[0]]);
});
