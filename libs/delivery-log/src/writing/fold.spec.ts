import { type Delivery, type DeliveryState, type Fact, newStamp, newUid } from '@hookjet/records';
import { attemptsOf } from '../tables/attempt-lines';
import { Fold, keyOf } from './fold';
import { WriteBuffer } from './write-buffer';

function newDelivery(): Delivery {
  const stamp = newStamp();
  const names = { eventId: 'e', eventType: 't', bodyKey: '' };
  return { workspace: newUid(), endpoint: newUid(), stamp, acceptance: stamp, ...names };
}

function pack(deliveries: Delivery[], manualAttempt?: number): Fact {
  const progress = { attempt: manualAttempt ?? 1, step: 0, runStartedAt: 0 };
  const pending = {
    progress,
    revision: 1,
    body: Buffer.alloc(1),
    manual: manualAttempt !== undefined,
  };
  const packed = deliveries.map((delivery) => ({ ...pending, delivery }));
  return { kind: 'pack', sharedRevision: 1, decisions: [], deliveries: packed };
}

function update(deliveries: Delivery[], state: DeliveryState, number: number, at = number): Fact {
  const durationMs = state === 'delivering' ? undefined : 1;
  const attempt = { number, startedAt: at, durationMs, requestHeaders: {} };
  const updates = deliveries.map((delivery) => ({
    delivery,
    state,
    attemptCount: number,
    attempt,
  }));
  return { kind: 'updates', deliveries: updates, endpoints: [] };
}

function foldOf(facts: Fact[], buffer?: WriteBuffer<unknown>): Fold {
  const fold = new Fold(buffer?.rows);
  for (const fact of facts) fold.add(fact, false, Date.now());
  return fold;
}

const orders = <Item>(items: Item[]): Item[][] =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

describe('folding', () => {
  const one = [newDelivery()];
  const rowAfter = (...facts: Fact[]) => foldOf(facts).deliveries.get(keyOf(one[0]));

  it.each(['succeeded', 'dead', 'failed'] as const)('ends %s in any order, with repeats', (end) => {
    const facts = [
      pack(one),
      update(one, 'failed', 1),
      update(one, 'delivering', 2),
      update(one, end, 2),
    ];
    for (const order of orders(facts)) {
      const row = rowAfter(...order, order[0]);
      expect(row).toMatchObject({ state: end, attemptCount: 2 });
      expect(attemptsOf(row.attempts, end, 'e')).toMatchObject([
        { number: 1, durationMs: 1 },
        { number: 2, durationMs: 1 },
      ]);
    }
  });

  it.each(['cancelled', 'dead'] as const)(
    'ends %s though the owner that says so never heard of the latest attempt',
    (state) => {
      const deliveries = [{ delivery: one[0], state, attemptCount: 0 }];
      const ended: Fact = { kind: 'updates', deliveries, endpoints: [] };
      const facts = [pack(one), update(one, 'failed', 1), update(one, 'delivering', 2), ended];
      expect(rowAfter(...facts)).toMatchObject({ state, attemptCount: 2 });
      expect(rowAfter(...facts, ...facts.slice(2)).state).toBe(state);
    },
  );

  it('is cancelled if fan-out repeats its pack after the endpoint was turned off', () => {
    const first = pack(one);
    const again = { ...first, deliveries: [{ ...first.deliveries[0], cancelled: true }] };
    expect([rowAfter(first, again).state, rowAfter(again, first).state]).toEqual([
      'cancelled',
      'cancelled',
    ]);
    expect(rowAfter(update(one, 'dead', 1), again).state).toBe('dead');
    expect(rowAfter(again, pack(one, 1)).state).toBe('pending');
  });

  it('opens a dead delivery for a manual retry, unless its result came first', () => {
    expect(rowAfter(update(one, 'dead', 1), pack(one, 2)).state).toBe('pending');
    expect(rowAfter(update(one, 'dead', 2), pack(one, 2)).state).toBe('dead');
  });

  it('keeps both attempts that a crash gave one number, and calls the first interrupted', () => {
    const row = rowAfter(update(one, 'delivering', 1, 10), update(one, 'succeeded', 1, 20));
    const codes = attemptsOf(row.attempts, row.state, 'e').map((attempt) => attempt.errorCode);
    expect(codes).toEqual(['interrupted', undefined]);
  });
});

describe('the write buffer', () => {
  const many = Array.from({ length: 200 }, newDelivery);
  const [before, after] = [7, 9].map((sequence) => ({ sequence, time: '' }));

  function bufferMany(): WriteBuffer<unknown> {
    const buffer = new WriteBuffer();
    const fold = foldOf([pack(many)], buffer);
    buffer.takeFrom(fold, before, 0);
    buffer.releaseInto(fold, 0);
    expect([fold.deliveries.size, fold.packed.length]).toEqual([0, 200]);
    expect(buffer.resumeFrom(after)).toBe(before);
    return buffer;
  }

  it('writes a burst once, when its results are in', () => {
    const buffer = bufferMany();
    const fold = foldOf([update(many, 'succeeded', 1)], buffer);
    buffer.releaseInto(fold, 1);
    expect([...fold.deliveries.values()].map((row) => row.state)).toEqual(
      many.map(() => 'succeeded'),
    );
    expect(buffer.resumeFrom(after)).toBe(after);
  });

  it('writes it as pending when they take too long', () => {
    const fold = new Fold();
    bufferMany().releaseInto(fold, 5000);
    expect(fold.deliveries.size).toBe(200);
  });
});
