import { restBatches } from '../rig/publishers.mjs';
import { setRules } from './sending-rules.mjs';
import { throughput } from './throughput.mjs';

/** The last retry adds this much to a run. */
const RETRY_MS = 1000;

export const retries = throughput({
  events: 12_000,
  publish: restBatches(100),
  label: 'retries',
  prepare: (system) => (system.isPrepared ??= setRules(system, { retryMs: RETRY_MS })),
  failsEvery: 5,
  contenders: { hookjet: {}, baseline: {} },
  ratios: [['hookjet', 'baseline', 1.3]],
});
