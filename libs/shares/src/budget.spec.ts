import { Budget, type Share } from './budget';
import { Shares } from './shares';

function budgetOf(limit: number, quantum?: number) {
  const due: (() => void)[] = [];
  const budget = new Budget({ limit, quantum, soon: (action) => void due.push(action) });
  return { budget, wake: () => due.splice(0).forEach((action) => action()) };
}

/** Takes `amount` at a time, for as long as it may. */
function greedy(share: Share, amount = 1) {
  const waiter = {
    taken: 0,
    advance() {
      while (share.mayTake(waiter)) {
        share.take(amount);
        waiter.taken += amount;
      }
    },
  };
  waiter.advance();
  return waiter;
}

describe('a budget', () => {
  it('gives half to one holder alone, and leaves room for a newcomer', () => {
    const { budget } = budgetOf(100);
    expect([1, 2, 3].map(() => greedy(budget.share()).taken)).toEqual([50, 25, 13]);
    expect(budget.share().hasRoom()).toBe(true);
  });

  it('gives equal parts, however early a holder came and however much it takes at a time', () => {
    const { budget, wake } = budgetOf(512, 16);
    const shares = [budget.share(), budget.share(), budget.share()];
    const waiters = shares.map((share, index) => greedy(share, [1, 1, 33][index]));
    for (let round = 0; round < 100; round++) {
      for (const share of shares) share.giveBack(share.held);
      wake();
    }
    const total = waiters.reduce((sum, { taken }) => sum + taken, 0);
    for (const { taken } of waiters) expect(taken / total).toBeCloseTo(1 / 3, 1);
  });

  it('serves every holder in turn when there are more than it has room for', () => {
    const { budget, wake } = budgetOf(4);
    const shares = Array.from({ length: 20 }, () => budget.share());
    const waiters = shares.map((share) => greedy(share));
    for (let round = 0; round < 50; round++) {
      for (const share of shares) share.giveBack(share.held);
      wake();
    }
    expect(Math.min(...waiters.map(({ taken }) => taken))).toBeGreaterThanOrEqual(9);
  });

  it("runs one holder's work in order, and another's without waiting for it", async () => {
    const shares = new Shares<string>(new Budget({ limit: 4, soon: queueMicrotask }));
    const begun: string[] = [];
    const run = (holder: string, number: number) =>
      shares.of(holder).during(1, async () => {
        begun.push(`${holder}${number}`);
        await new Promise(setImmediate);
        if (number === 2) throw new Error('failed');
      });
    await Promise.allSettled([...[1, 2, 3, 4, 5].map((number) => run('a', number)), run('b', 1)]);
    expect(begun).toEqual(['a1', 'a2', 'b1', 'a3', 'a4', 'a5']);
    expect(shares.of('a').isIdle).toBe(true);
  });

  it('forgets only the shares that are idle', () => {
    const shares = new Shares<number>(budgetOf(10).budget);
    const [busy, idle] = [shares.of(0), shares.of(1)];
    busy.take(1);
    for (let holder = 2; holder < 5000; holder++) shares.of(holder);
    expect([shares.of(0) === busy, shares.of(1) === idle]).toEqual([true, false]);
  });
});
