import type { ReleaseName } from '../support/nats-releases';
import { WAYS } from './scene';
import { runTrial } from './trial';

export const SHORT_TRIAL_TIMEOUT_MS = 400_000;

/** The short form of `npm run faults`: the same rig, with fewer events, partitions and faults. */
export async function expectShortTrialToPass(release?: ReleaseName): Promise<void> {
  const result = await runTrial({
    release,
    seed: 1,
    events: 2000,
    rate: 100,
    faults: ['kill-delivery', 'kill-stream-leader', 'rolling-restart'],
    ways: WAYS,
    partitions: 2,
    leaseMs: 6000,
    patienceMs: 120_000,
    // Beside other tests, a receiver can be slow. An attempt that times out is repeated.
    timeout: '2m',
  });

  const { failures, out_of_order, first_losses, first_duplicates } = result;
  const late = out_of_order.filter(({ from_log }) => !from_log);
  expect({ failures, late, first_losses, first_duplicates }).toEqual({
    failures: [],
    late: [],
    first_losses: [],
    first_duplicates: [],
  });
  expect(result.rounds.reduce((sum, { accepted }) => sum + accepted, 0)).toBeGreaterThanOrEqual(
    2000,
  );
  expect(result.rounds.some(({ rolled_back }) => rolled_back > 0)).toBe(true);
  expect(result.ordered_events).toBeGreaterThan(0);
}
