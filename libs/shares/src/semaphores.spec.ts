import { setImmediate } from 'node:timers/promises';
import { Semaphores } from './semaphores';

test("a holder's calls take turns in order, and keep no other holder waiting", async () => {
  const turns = new Semaphores<string>(2);
  const started: string[] = [];
  const ends = new Map<string, () => void>();
  for (const name of ['a1', 'a2', 'a3', 'a4', 'b1']) {
    void turns.take(name.charAt(0)).then((end) => {
      started.push(name);
      ends.set(name, end);
    });
  }
  await setImmediate();
  expect([started, turns.waitingOf('a')]).toEqual([['a1', 'a2', 'b1'], 2]);

  ends.get('a2')?.();
  ends.get('a2')?.();
  await setImmediate();
  expect(started.slice(3)).toEqual(['a3']);
});

test('work that fails ends its turn', async () => {
  const turns = new Semaphores<string>(1);
  const failed = turns.during('a', () => Promise.reject(new Error('no')));
  const next = turns.during('a', () => Promise.resolve('yes'));
  await expect(failed).rejects.toThrow('no');
  expect(await next).toBe('yes');
});
