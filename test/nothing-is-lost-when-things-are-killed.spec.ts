import { runTrial } from './faults/trial';

// The short form of `npm run faults`: the same rig, with fewer events, partitions and faults.
it('on a three-node cluster, under load', async () => {
  const result = await runTrial({
    seed: 1,
    events: 2000,
    rate: 100,
    faults: ['kill-delivery', 'kill-stream-leader', 'rolling-restart'],
    partitions: 2,
    leaseMs: 6000,
    patienceMs: 120_000,
  });

  expect(result.failures).toEqual([]);
  expect(result.rounds.reduce((sum, { accepted }) => sum + accepted, 0)).toBeGreaterThanOrEqual(
    2000,
  );
  expect(result.ordered_events).toBeGreaterThan(0);
}, 400_000);
