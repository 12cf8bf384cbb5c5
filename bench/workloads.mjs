import {
  clientCalls,
  grpcSingles,
  grpcStream,
  natsSingles,
  restBatches,
  restSingles,
} from './rig/publishers.mjs';
import { workspaceId } from './rig/traffic.mjs';
import { apply } from './scenarios/apply.mjs';
import { backlog } from './scenarios/backlog.mjs';
import { disk } from './scenarios/disk.mjs';
import { fairness } from './scenarios/fairness/fairness.mjs';
import { heavyRequests } from './scenarios/heavy-requests.mjs';
import { idle } from './scenarios/idle.mjs';
import { latency, noisyNeighbours } from './scenarios/latency.mjs';
import { consoleQueries } from './scenarios/log/console.mjs';
import { logSize } from './scenarios/log/log-size.mjs';
import { soak } from './scenarios/log/soak.mjs';
import { queued } from './scenarios/queued.mjs';
import { relay } from './scenarios/relay.mjs';
import { replay } from './scenarios/replay.mjs';
import { retries } from './scenarios/retries.mjs';
import { source } from './scenarios/source.mjs';
import { throughput } from './scenarios/throughput.mjs';
import { withdrawal } from './scenarios/withdrawal.mjs';

const batches = restBatches(100);
const hookjet = (own) => ({ system: 'hookjet', ...own });

const againstBaseline = (atLeast, shape) =>
  throughput({
    publish: batches,
    contenders: { hookjet: {}, baseline: {} },
    ratios: [['hookjet', 'baseline', atLeast]],
    ...shape,
  });

/** In the order in which they run, which lets neighbours share running systems. */
export const WORKLOADS = {
  single: {
    about: 'Single REST events, 1,000 endpoints, one endpoint an event',
    run: againstBaseline(1.6, { events: 12_000, publish: restSingles }),
  },
  batch: {
    about: 'Batches of 100, one endpoint an event',
    run: againstBaseline(2.2, { events: 20_000, cpuAtMost: 0.4 }),
  },
  client: {
    about: 'Concurrent `publish` calls on the shipped client, which gives each event an id',
    run: againstBaseline(2, { events: 16_000, publish: clientCalls }),
  },
  'fan-out': {
    about: 'Batches of 100, ten endpoints an event',
    run: throughput({
      events: 2500,
      fanOut: true,
      publish: batches,
      contenders: { hookjet: {}, baseline: {}, floor: {} },
      ratios: [
        ['hookjet', 'baseline', 3.2],
        ['hookjet', 'floor', 0.4],
      ],
    }),
  },
  'one-endpoint': {
    about: 'Batches of 100, everything to one endpoint',
    run: againstBaseline(2.2, { events: 16_000, target: { workspace: workspaceId(0), slot: 0 } }),
  },
  ids: {
    about: "Batches of 100, each event with the producer's id",
    run: againstBaseline(2, { events: 16_000, withIds: true }),
  },
  'large-bodies': {
    about: 'Batches of 10, bodies of 100 KB',
    run: againstBaseline(1.3, { events: 800, bodyBytes: 102_400, publish: restBatches(10) }),
  },
  latency: { about: 'Publish to receipt at 500 events a second', run: latency },
  grpc: {
    about: 'Single gRPC calls and one gRPC stream, against single REST events',
    run: throughput({
      events: 8000,
      contenders: {
        rest: hookjet({ publish: restSingles }),
        grpc: hookjet({ publish: grpcSingles }),
        'grpc stream': hookjet({ publish: grpcStream }),
      },
      ratios: [
        ['grpc', 'rest'],
        ['grpc stream', 'rest'],
      ],
    }),
  },
  nats: {
    about: 'NATS requests, against single REST events',
    run: throughput({
      events: 8000,
      contenders: {
        rest: hookjet({ publish: restSingles }),
        nats: hookjet({ publish: natsSingles }),
      },
      ratios: [['nats', 'rest']],
    }),
  },
  source: { about: 'A source, against batches of 100, both with ids', run: source },
  relay: { about: "Commit to receipt, through the outbox's relay", run: relay },
  'three-processes': {
    about: 'Batches of 100, a process for each app against `hookjet up`',
    run: throughput({
      events: 20_000,
      publish: batches,
      contenders: { hookjet: {}, split: {} },
      ratios: [['split', 'hookjet']],
    }),
  },
  'many-endpoints': {
    about: '100,000 endpoints in 10,000 workspaces, against 1,000 in 100',
    run: throughput({
      events: 20_000,
      publish: batches,
      countsConsumers: true,
      contenders: { few: hookjet(), many: hookjet({ workspaces: 10_000 }) },
      ratios: [['many', 'few', 0.85]],
    }),
  },
  noisy: {
    about: '500 events a second, while 100 endpoints hang and 100 answer 500',
    run: noisyNeighbours,
  },
  'heavy-requests': {
    about: 'Single requests that are costly to read, beside a neighbour',
    run: heavyRequests,
  },
  idle: { about: 'Nothing to do', run: idle },
  disk: { about: 'What a delivery leaves in NATS and Postgres', run: disk },
  https: {
    about: 'Batches of 100, to HTTPS receivers on open connections',
    run: againstBaseline(1.8, { events: 10_000, scheme: 'https', connections: 'open' }),
  },
  'https-cold': {
    about: 'Batches of 100, to HTTPS receivers with no connection open',
    run: againstBaseline(1.1, { events: 10_000, scheme: 'https', connections: 'closed' }),
  },
  retries: { about: 'Batches of 100, and a fifth of first attempts fail', run: retries },
  queued: {
    about: "A backlog in every endpoint's queue, drained under high rate limits and under low ones",
    run: queued,
  },
  backlog: {
    about: "A dead endpoint's queue and log of 1,000,000 deliveries, against 100,000",
    run: backlog,
  },
  withdrawal: {
    about: 'A withdrawal of 100,000 among 1,000,000 waiting deliveries',
    run: withdrawal,
  },
  'log-size': {
    about: 'Lists, filters and charts on a log of 5,000,000 deliveries, against 100,000',
    run: logSize,
  },
  console: {
    about: "The console's queries with 10,000 workspaces and 1,000,000 deliveries, against a tenth",
    run: consoleQueries,
  },
  apply: { about: '`hookjet apply` of 3,000 workspaces of ten users', run: apply },
  soak: { about: '300 events a second for twelve times a retention of one minute', run: soak },
  replay: {
    about: 'A replay of 100,000 events to a new endpoint, beside fifty quiet workspaces',
    run: replay,
  },
  fairness: {
    about: 'Fifty quiet workspaces on one partition with an aggressor',
    run: fairness,
  },
};
