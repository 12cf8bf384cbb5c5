import { systemClock } from '@hookjet/clock';
import { Capacity } from './capacity';
import { WorkspaceShare } from './workspace-share';

const MIB = 2 ** 20;
const budgets = {
  window: 512,
  windowOfLight: 32,
  memoryBytes: 256 * MIB,
  unopenedPackBytes: MIB,
  sockets: 100,
};

const deliveryOf = (body = Buffer.alloc(1)) =>
  ({ delivery: { acceptance: 'a', bodyKey: 'w' }, body }) as never;

function fillWindow(share: WorkspaceShare, body?: Buffer) {
  const entered = [];
  while (share.window.hasRoom()) {
    const pending: object = deliveryOf(body);
    entered.push({ ...pending, cohort: share.enterWindow(pending as never) });
  }
  return entered;
}

const newShare = (capacity = new Capacity(systemClock, budgets)) => new WorkspaceShare(capacity);

describe("a workspace's share of the window", () => {
  it('has room for a delivery for each one that is answered', () => {
    const share = newShare();
    for (const pending of fillWindow(share).slice(0, 3)) share.leaveWindow(pending);
    expect(fillWindow(share)).toHaveLength(3);
  });

  it('holds fewer large deliveries than small ones', () => {
    const sizes = [1, MIB].map((bytes) => fillWindow(newShare(), Buffer.alloc(bytes)).length);
    expect(sizes).toEqual([256, 8]);
  });

  it('makes room when deliveries turn out to wait for their endpoints', async () => {
    const share = newShare();
    const first = fillWindow(share);
    await new Promise<void>((advance) => share.window.mayTake({ advance }));
    expect(fillWindow(share)).toHaveLength(first.length);
  });

  it("takes only a little of the shared subject's", () => {
    const capacity = new Capacity(systemClock, budgets);
    const share = newShare(capacity);
    while (share.enterSharedWindow(deliveryOf()));
    expect(capacity.sharedWindow.held).toBe(32);
    expect(newShare(capacity).enterSharedWindow(deliveryOf())).toBeDefined();
  });
});

describe("a workspace's share of memory", () => {
  it('holds and charges a body once, however many copies of it come', () => {
    const share = newShare();
    const bodies = Array.from({ length: 100 }, () => share.hold(deliveryOf(Buffer.alloc(MIB))));
    expect(new Set(bodies).size).toBe(1);
    expect(share.memory.held).toBeLessThan(1.5 * MIB);

    for (const body of bodies.slice(1)) share.release(deliveryOf(body));
    expect(share.memory.held).toBeGreaterThan(MIB);
    share.release(deliveryOf(bodies[0]));
    expect(share.memory.held).toBe(0);
  });

  it('never takes other bytes for the same body', () => {
    const share = newShare();
    const bodies = [1, 2].map((fill) => share.hold(deliveryOf(Buffer.alloc(MIB, fill))));
    expect(bodies.map((body) => body[0])).toEqual([1, 2]);
    for (const body of bodies) share.release(deliveryOf(body));
    expect(share.memory.held).toBe(0);
  });
});
