import { AuditPlan, type Backlog } from './audit-plan';

const backlog = (endpoint: number, deliveries: number, rest: object = {}): Backlog =>
  ({
    workspace: 1,
    endpoint,
    partition: 0,
    deliveries,
    queued: deliveries,
    messages: Math.ceil(deliveries / 10),
    packs: 0,
    ...rest,
  }) as Backlog;

const audits = (plan: AuditPlan, backlogs: Backlog[], now: number) =>
  Object.fromEntries(
    [...plan.next(backlogs, now)].map(([line, due]) => [line, due.map(({ endpoint }) => endpoint)]),
  );

it('a short queue is audited again soon, and one whose number is right in its turn', () => {
  const plan = new AuditPlan();
  const backlogs = [backlog(1, 10), backlog(2, 10, { queued: 9 })];
  expect(audits(plan, backlogs, 0)).toEqual({ 0: [2, 1] });
  plan.done(backlogs, 0, 100);
  expect(audits(plan, backlogs, 200)).toEqual({});
  expect(audits(plan, backlogs, 5000)).toEqual({ 0: [2] });
  expect(audits(plan, backlogs, 31_000)).toEqual({ 0: [2, 1] });
});

it('a new backlog whose number is right waits its turn, unless the broker has reconnected', () => {
  const plan = new AuditPlan();
  const [right, short] = [backlog(1, 10), backlog(2, 10, { queued: 9 })];
  audits(plan, [], 0);
  expect(audits(plan, [right, short], 5000)).toEqual({ 0: [2] });
  expect(audits(plan, [right], 34_000)).toEqual({});
  expect(audits(plan, [right, backlog(3, 10)], 35_000)).toEqual({ 0: [1] });
  plan.forget();
  expect(audits(plan, [backlog(3, 10)], 40_000)).toEqual({ 0: [3] });
});

it('a large backlog, in a queue or in packs, keeps no small one waiting', () => {
  const plan = new AuditPlan();
  const backlogs = [backlog(1, 1_000_000), backlog(2, 1, { packs: 5000 }), backlog(3, 10)];
  expect(audits(plan, backlogs, 0)).toEqual({ large: [1], 0: [3] });
  plan.done([backlogs[0], backlogs[2]], 0, 100);
  expect(audits(plan, backlogs, 3_600_000)).toEqual({ large: [2], 0: [3] });
});

it('thousands of queues all get their turn, in audits of bounded size', () => {
  const plan = new AuditPlan();
  const backlogs = Array.from({ length: 5000 }, (_, n) => backlog(n, 200, { queued: 199 }));
  const audited = new Set<Backlog>();
  for (let round = 0; round < 100; round++) {
    const due = plan.next(backlogs, round * 5000).get(0) ?? [];
    expect(due).toHaveLength(50);
    plan.done(due, round * 5000, round * 5000 + 1);
    for (const each of due) audited.add(each);
  }
  expect(audited.size).toBe(5000);
});
