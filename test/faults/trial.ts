import { setTimeout as sleep } from 'node:timers/promises';
import { type App, type Json, startStack, until } from '../support';
import type { ReleaseName } from '../support/nats-releases';
import { chance } from './chance';
import { Customers } from './customers';
import { balanced, type Fault, FAULTS, type Scene } from './faults';
import { findInStores, type Loss } from './post-mortem';
import { Producer } from './producer';
import {
  countOutOfOrder,
  explain,
  type Explained,
  lossesOf,
  readLog,
  type Round,
  type Tally,
  tally,
} from './reconcile';

export interface TrialOptions {
  seed: number;
  /** At least this many are published, shared among the faults. */
  events: number;
  rate: number;
  faults: string[];
  partitions: number;
  leaseMs: number;
  /** How long a delivery may take after its fault is mended, before it counts as lost. */
  patienceMs: number;
  /** How long an attempt, and so a clean stop, waits for the receiver, if not the defaults. */
  timeout?: string;
  /** Of nats-server, if not the one that `up` would choose. */
  release?: ReleaseName;
  /** Another build's main.js. */
  main?: string;
  onRound?(fault: string, apps: App[]): void;
}

export interface Result {
  seed: number;
  nats_version: string;
  rounds: Tally[];
  bad_signatures: number;
  wrong_bodies: number;
  ordered_events: number;
  out_of_order: number;
  first_losses: Loss[];
  /** Of those that no fault excuses. */
  first_duplicates: Explained[];
  /** The promises that were broken. */
  failures: string[];
}

/** Enough that nearly every partition has a workspace. */
const WORKSPACES_PER_PARTITION = 3;

export async function runTrial(options: TrialOptions): Promise<Result> {
  const { seed, partitions, leaseMs, timeout, release, main } = options;
  const stack = await startStack(
    {
      HOOKJET_PARTITIONS: String(partitions),
      HOOKJET_LEASE_TTL: `${leaseMs}ms`,
      HOOKJET_STOP_TIMEOUT: timeout,
    },
    { nats: { nodes: 3, release }, postgres: {} },
  );
  const scene: Scene = { seed, stack, partitions, leaseMs };
  const customers = new Customers(seed);
  await stack.migrate();
  const roles = ['api', 'api', 'fanout', 'fanout', 'delivery', 'delivery'] as const;
  const apps = await Promise.all(roles.map((role) => stack.startApp(role, {}, { main })));
  await customers.create(apps[0].api, partitions * WORKSPACES_PER_PARTITION, timeout);
  const producer = new Producer(seed, [apps[0].api, apps[1].api], customers);

  const turnOf = ({ name, killsBroker }: Fault): number =>
    chance(seed, name) + (killsBroker ? 1 : 0);
  const rounds: Round[] = FAULTS.filter(({ name }) => options.faults.includes(name))
    .sort((a, b) => turnOf(a) - turnOf(b))
    .map((fault) => ({ fault, offers: [], faultAt: 0, duplicates: [], resent: 0 }));
  for (const round of rounds) {
    options.onRound?.(round.fault.name, apps);
    const [duplicated, resent] = [customers.duplicates.length, resentBy(apps)];
    await balanced(scene);
    let mended = false;
    const share = options.events / rounds.length;
    await Promise.all([
      producer.run(round.offers, options.rate, () => mended && round.offers.length >= share),
      inflict(round, scene, customers, apps.slice(0, 2)).finally(() => (mended = true)),
    ]);
    await settle(round, customers, apps[0], options.patienceMs);
    round.duplicates = customers.duplicates.slice(duplicated);
    round.resent = resentBy(apps) - resent;
  }

  const connection = await stack.nats.connect();
  const nats_version = connection.info?.version ?? '';
  await connection.close();
  const log = await readLog(customers);
  await customers.close();
  const unexcused = rounds.flatMap(({ fault, duplicates }) => (fault.mayRepeat ? [] : duplicates));
  const measured = {
    seed,
    nats_version,
    rounds: rounds.map((round) => tally(round, customers, log)),
    bad_signatures: customers.badSignatures,
    wrong_bodies: customers.wrongBodies,
    ordered_events: customers.ordered.endpoints[0].arrivals.size,
    out_of_order: countOutOfOrder(rounds, customers),
    first_losses: findInStores(lossesOf(rounds, customers, log).slice(0, 10), stack.nats),
    first_duplicates: await Promise.all(
      unexcused.slice(0, 20).map((duplicate) => explain(duplicate, customers, log)),
    ),
  };
  return { ...measured, failures: judge(measured) };
}

function resentBy(apps: App[]): number {
  const lines = apps
    .flatMap((app) => app.logs())
    .filter(({ msg }) => /missing from NATS/.test(msg));
  return lines.reduce((sum, { deliveries }) => sum + deliveries, 0);
}

async function inflict(
  round: Round,
  scene: Scene,
  customers: Customers,
  apis: App[],
): Promise<void> {
  await sleep(1000 + 2000 * chance(scene.seed, `moment of ${round.fault.name}`));
  round.faultAt = Date.now();
  const since = new Date(round.faultAt + 200).toISOString();
  const path = `${customers.ordered.workspace.path}/deliveries?limit=1&state=succeeded&since=${since}`;
  const shown = (): Promise<boolean> =>
    Promise.any(
      apis.map(async ({ api }) => (await api.get(path, { timeout: 2000 })).body.data.length > 0),
    );
  await Promise.all([
    round.fault.inflict(scene),
    until(shown, { timeout: 120_000 }).then(
      () => (round.loggedAt = Date.now()),
      () => undefined,
    ),
  ]);
  // Some events should meet the mended system too.
  await sleep(1000);
}

/** Waits until all is delivered and logged. Running out of patience is left for the tally to show. */
async function settle(
  round: Round,
  customers: Customers,
  api: App,
  timeout: number,
): Promise<void> {
  let waiting = round.offers.filter(({ accepted }) => accepted);
  const delivered = (): boolean => {
    waiting = waiting.filter(({ id, customer }) =>
      customer.endpoints.some((endpoint) => !customers.hasTaken(endpoint, id)),
    );
    return waiting.length === 0;
  };
  const drained = async (): Promise<boolean> => {
    const { broker, log } = (await api.api.get('/v1/status')).body;
    const isEmpty = (each: Json): boolean =>
      each.unread_events + each.open_packs + each.queued === 0;
    return broker.partitions.every(isEmpty) && log.lag_messages === 0;
  };
  await until(async () => delivered() && (await drained()), { timeout, interval: 100 }).catch(
    () => undefined,
  );
}

function judge(result: Omit<Result, 'failures'>): string[] {
  const counts: [number, string][] = [
    [result.bad_signatures, 'signatures did not verify'],
    [result.wrong_bodies, "bodies were not their event's"],
    [result.out_of_order, 'ordered events came early'],
  ];
  for (const { fault, lost, duplicated, resent, mislogged } of result.rounds) {
    const { mayRepeat, killsBroker } = FAULTS.find(({ name }) => name === fault) as Fault;
    counts.push(
      [lost, `lost in ${fault}`],
      [mislogged, `logged wrongly in ${fault}`],
      [mayRepeat ? 0 : duplicated, `duplicated in ${fault}`],
      // With a sound broker, only a fault of our own can leave work for the log to make good.
      [killsBroker ? 0 : resent, `resent from the log in ${fault}`],
    );
  }
  return counts.filter(([count]) => count > 0).map((failure) => failure.join(' '));
}
